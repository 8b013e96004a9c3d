#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "net/channels.h"
#include "stream/input_codec.h"

namespace phalanx {

// Sends the changes of a hero's input, and repeats each until the server has it. That costs a lost
// packet one tick of delay, where a reliable channel would cost a round trip.
class InputOutbox {
 public:
  void Set(const HeroInput& input, Tick tick);
  void Send(Channels& channels, NetTime now, TickRate rate);
  void OnDelivered(uint64_t receipt);

 private:
  std::deque<InputChange> unacked_;
  uint64_t acked_ = 0;  // The count of changes before those.
  uint64_t sent_ = 0;
  InputChange last_;
  NetTime last_send_{};
};

}  // namespace phalanx
