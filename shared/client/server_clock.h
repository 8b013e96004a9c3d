#pragma once

#include <deque>
#include <optional>

#include "math/tick.h"
#include "net/datagram.h"

namespace phalanx {

// A time of the battle, for drawing: `fraction` of the way from `tick` to the next.
struct TickTime {
  Tick tick;
  Fixed fraction;
};

// Estimates the server's clock from the arrival times of its ticks. It keeps two clocks: one ahead
// of the server, for input, and one behind it, for interpolation. They slew rather than jump.
class ServerClock {
 public:
  ServerClock(TickRate rate, int ticks_per_update);

  void OnTick(Tick tick, NetTime now);
  void Update(NetTime now, NetTime round_trip, NetTime round_trip_spread);

  // False until the server has made a tick. ahead() and behind() mean nothing before then.
  bool is_running() const { return last_update_.has_value(); }
  // Input that is sent now reaches the server in time for this tick, even if two copies are lost.
  TickTime ahead() const { return At(ahead_); }
  // The updates on both sides of this time have nearly always arrived.
  TickTime behind() const { return At(behind_); }

 private:
  struct Arrival {
    NetTime time;
    NetTime epoch;  // When tick 0 would have arrived, at this delay.
  };

  NetTime Duration(int64_t ticks) const;
  TickTime At(NetTime time) const;

  TickRate rate_;
  int ticks_per_update_;
  Tick newest_;
  std::deque<Arrival> arrivals_;
  NetTime epoch_{};     // The least of the recent arrivals' epochs.
  NetTime lateness_{};  // The 90th percentile of how much later than that they are.
  std::optional<NetTime> last_update_;
  NetTime ahead_{};  // Both since tick 0.
  NetTime behind_{};
};

}  // namespace phalanx
