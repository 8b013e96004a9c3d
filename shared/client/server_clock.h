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

// Follows the server's clock from the times at which its ticks are heard of. It has two hands: one
// ahead of the server, for input, and one behind it, for interpolation. They change speed a little
// rather than jump.
class ServerClock {
 public:
  ServerClock(TickRate rate, int ticks_per_update);

  void Hear(Tick tick, NetTime now);
  void Update(NetTime now, NetTime round_trip, NetTime round_trip_spread);

  // False until the server has made a tick. The hands mean nothing before then.
  bool is_running() const { return last_update_.has_value(); }
  // Input that is sent now reaches the server in time for this tick, even if two copies are lost.
  TickTime ahead() const { return At(ahead_); }
  // The updates on both sides of this time have nearly always arrived.
  TickTime behind() const { return At(behind_); }

 private:
  struct Arrival {
    NetTime time;
    NetTime epoch;  // When tick 0 would have been heard of, at this delay.
  };

  NetTime Duration(int64_t ticks) const;
  TickTime At(NetTime hand) const;

  TickRate rate_;
  int ticks_per_update_;
  Tick newest_;
  std::deque<Arrival> arrivals_;
  NetTime epoch_{};     // The least of the recent ones,
  NetTime lateness_{};  // and how much later nine in ten of them are at most.
  std::optional<NetTime> last_update_;
  NetTime ahead_{};  // Both since tick 0.
  NetTime behind_{};
};

}  // namespace phalanx
