#include "client/server_clock.h"

#include <algorithm>
#include <vector>

namespace phalanx {
namespace {

using std::chrono::milliseconds;

constexpr NetTime kMemory = std::chrono::seconds(2);
// Input is sent again on each tick, so each tick of margin tolerates one more lost packet.
constexpr int kToleratedLosses = 2;
// A silent server has stopped or is cut off, and it holds input for no longer than this anyway.
constexpr NetTime kMostAhead = std::chrono::seconds(2);
constexpr NetTime kMostLateness = milliseconds(300);

// Advances a clock up to 10% faster or slower than real time, towards its goal. Far from the goal,
// it jumps.
void Slew(NetTime& time, NetTime goal, NetTime elapsed) {
  constexpr NetTime kFar = milliseconds(200);
  const NetTime gap = goal - (time + elapsed);
  time +=
      elapsed + (std::chrono::abs(gap) > kFar ? gap : std::clamp(gap, -elapsed / 10, elapsed / 10));
}

}  // namespace

ServerClock::ServerClock(TickRate rate, int ticks_per_update)
    : rate_(rate), ticks_per_update_(ticks_per_update) {}

void ServerClock::OnTick(Tick tick, NetTime now) {
  if (tick <= newest_) return;
  newest_ = tick;
  arrivals_.push_back({now, now - Duration(tick.count)});
  while (now - arrivals_.front().time > kMemory) arrivals_.pop_front();

  // The network only ever adds delay, so the earliest arrival is the best estimate of the server's
  // clock.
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
  const NetTime margin = round_trip_spread + Duration(kToleratedLosses) + Duration(1) / 2;
  const NetTime ahead = heard + round_trip + margin;
  const NetTime behind = heard - Duration(ticks_per_update_) - lateness_ - Duration(1) / 2;
  if (last_update_) {
    Slew(ahead_, ahead, now - *last_update_);
    Slew(behind_, behind, now - *last_update_);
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

TickTime ServerClock::At(NetTime time) const {
  constexpr int64_t kSecond = NetTime(std::chrono::seconds(1)).count();
  const int64_t scaled = std::max<int64_t>(time.count(), 0) * rate_.per_second;
  return {Tick{} + scaled / kSecond, Fixed::Ratio(scaled % kSecond, kSecond)};
}

}  // namespace phalanx
