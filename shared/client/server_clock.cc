#include "client/server_clock.h"

#include <algorithm>
#include <vector>

namespace phalanx {
namespace {

using std::chrono::milliseconds;

constexpr NetTime kMemory = std::chrono::seconds(2);
// Input goes again on each tick, so each tick of margin forgives one more loss.
constexpr int kForgivenLosses = 2;
// A silent server has stopped or is cut off, and it holds input for no longer than this anyway.
constexpr NetTime kMostAhead = std::chrono::seconds(2);
constexpr NetTime kMostLateness = milliseconds(300);

// Moves a hand on at up to a tenth more or less than its speed. Far from its goal, it jumps.
void Chase(NetTime& hand, NetTime goal, NetTime elapsed) {
  constexpr NetTime kFar = milliseconds(200);
  const NetTime gap = goal - (hand + elapsed);
  hand +=
      elapsed + (std::chrono::abs(gap) > kFar ? gap : std::clamp(gap, -elapsed / 10, elapsed / 10));
}

}  // namespace

ServerClock::ServerClock(TickRate rate, int ticks_per_update)
    : rate_(rate), ticks_per_update_(ticks_per_update) {}

void ServerClock::Hear(Tick tick, NetTime now) {
  if (tick <= newest_) return;
  newest_ = tick;
  arrivals_.push_back({now, now - Duration(tick.count)});
  while (now - arrivals_.front().time > kMemory) arrivals_.pop_front();

  // The network only ever delays news, so the earliest arrival says the most about the server.
  std::vector<NetTime> epochs;
  epochs.reserve(arrivals_.size());
  for (const Arrival& arrival : arrivals_) epochs.push_back(arrival.epoch);
  std::ranges::sort(epochs);
  epoch_ = epochs.front();
  lateness_ = std::min(epochs[epochs.size() * 9 / 10] - epoch_, kMostLateness);
}

void ServerClock::Update(NetTime now, NetTime round_trip, NetTime round_trip_spread) {
  if (arrivals_.empty()) return;
  const NetTime heard = now - epoch_;
  const NetTime margin = round_trip_spread + Duration(kForgivenLosses) + Duration(1) / 2;
  const NetTime ahead = heard + round_trip + margin;
  const NetTime behind = heard - Duration(ticks_per_update_) - lateness_ - Duration(1) / 2;
  if (last_update_) {
    Chase(ahead_, ahead, now - *last_update_);
    Chase(behind_, behind, now - *last_update_);
  } else {
    ahead_ = ahead;
    behind_ = behind;
  }
  ahead_ = std::min(ahead_, Duration(newest_.count) + kMostAhead);
  last_update_ = now;
}

NetTime ServerClock::Duration(int64_t ticks) const {
  return NetTime(std::chrono::seconds(ticks)) / rate_.per_second;
}

TickTime ServerClock::At(NetTime hand) const {
  constexpr int64_t kSecond = NetTime(std::chrono::seconds(1)).count();
  const int64_t scaled = std::max<int64_t>(hand.count(), 0) * rate_.per_second;
  return {Tick{} + scaled / kSecond, Fixed::Ratio(scaled % kSecond, kSecond)};
}

}  // namespace phalanx
