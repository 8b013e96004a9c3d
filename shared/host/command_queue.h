#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "host/ledger.h"
#include "sim/core/command.h"

namespace phalanx {

// One player slot's commands that are waiting for a tick. The queue is rate-limited, so one
// client's backlog delays nobody else.
class CommandQueue {
 public:
  static constexpr int kMostPerTick = 32;
  static constexpr int kMostPerSecond = 120;
  static constexpr size_t kMostWaiting = 512;

  // `mark` is how far an earlier process got.
  explicit CommandQueue(std::optional<OrderMark> mark = {}) : pushed_(mark), taken_mark_(mark) {}

  // Queues the commands of a numbered Orders message, but for any that it has had before. Returns
  // those for which there is no room.
  [[nodiscard]] std::span<const Command> Push(uint64_t session, uint32_t number,
                                              std::span<const Command> commands);
  // The commands of the next tick. Call it once for each.
  std::vector<Command> Take(TickRate rate);
  // For each of the commands that it last gave, the number of its Orders message.
  std::span<const uint32_t> taken_numbers() const { return taken_numbers_; }
  // How far Take has got.
  const std::optional<OrderMark>& mark() const { return taken_mark_; }

 private:
  struct Waiting {
    Command command;
    OrderMark after;
    uint32_t number;
  };

  std::deque<Waiting> waiting_;
  std::deque<int> taken_;  // On each tick of the last second.
  int taken_sum_ = 0;
  std::vector<uint32_t> taken_numbers_;
  std::optional<OrderMark> pushed_;
  std::optional<OrderMark> taken_mark_;
};

}  // namespace phalanx
