#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "sim/core/command.h"
#include "stream/input_codec.h"

namespace phalanx {

// One slot's commands on their way to a tick. A backlog drains at the client's own rate and holds
// up nobody else.
class CommandQueue {
 public:
  static constexpr int kMostPerTick = 32;
  static constexpr int kMostPerSecond = 120;
  static constexpr size_t kMostWaiting = 512;

  // False if the orders of that number, in that session of a client, have come before.
  [[nodiscard]] bool IsNew(uint64_t session, uint32_t number);
  // False if too many are waiting.
  [[nodiscard]] bool Push(const Command& command);
  // The commands of the next tick. Call it once for each.
  std::vector<Command> Take(TickRate rate);

 private:
  std::deque<Command> waiting_;
  std::deque<int> taken_;  // On each tick of the last second.
  int taken_sum_ = 0;
  std::optional<uint64_t> session_;
  uint32_t last_number_ = 0;
};

// One client's hero input on its way to a tick. The server waits for nobody.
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
  bool halted_ = false;  // By silence, and not by the client.
};

}  // namespace phalanx
