#include "server/server_report.h"

namespace phalanx {
namespace {

// The loop publishes many times a second, so a report this old means that it is stuck.
constexpr NetTime kStuckAfter = std::chrono::seconds(5);
constexpr NetTime kLongestLoad = std::chrono::minutes(2);

}  // namespace

bool ServerReport::IsStuck(NetTime now) const {
  return now - time > (loading ? kLongestLoad : kStuckAfter);
}

// A load balancer sends spectators to any relay that is ready, so a relay is only while it can take
// one. An idle origin is ready for a matchmaker's match.
const char* ServerReport::WhyNotReady() const {
  if (draining) return "it is draining";
  if (phase == Phase::kEnded) return "the match has ended";
  if (role == ServerRole::kOrigin) return nullptr;
  if (role == ServerRole::kStandby) return in_sync ? nullptr : "this standby is not in sync";
  if (!phase) return "this relay has no match to show yet";
  return full ? "this relay is full" : nullptr;
}

}  // namespace phalanx
