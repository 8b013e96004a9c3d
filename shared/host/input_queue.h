#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "stream/input_codec.h"

namespace phalanx {

// One client's hero input that is waiting for its tick. The server never delays a tick for input.
class InputQueue {
 public:
  // `next` is the tick that will be made next. Changes that were seen before are skipped.
  void Push(const InputRun& run, Tick next, TickRate rate);
  // The input of tick `next`, if it brings a change. Late changes merge: the last direction holds
  // and each press applies once. A client that falls silent soon stops moving.
  std::optional<HeroInput> Take(Tick next, TickRate rate);

 private:
  std::deque<InputChange> waiting_;
  uint32_t next_number_ = 0;
  Tick last_heard_;
  Vec2 direction_;
  bool face_aim_ = false;
  bool halted_ = false;  // The hero was halted by a timeout, and not by the client.
};

}  // namespace phalanx
