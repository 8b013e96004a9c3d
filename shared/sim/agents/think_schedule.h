#pragma once

#include <array>
#include <cstring>

#include "sim/core/setup.h"

namespace phalanx {

// Staggers work that each agent does at 10 Hz: thinking, and collision for those who are idle. Rows
// take their turns in blocks of 16, so that a tick reads whole cache lines.
class ThinkSchedule {
 public:
  static constexpr Fixed kSeconds = 0.1_fx;
  static constexpr uint32_t kBlock = 16;

  explicit ThinkSchedule(Clock clock) {
    const auto period = static_cast<uint32_t>(clock.rate.Period(kSeconds));
    for (uint32_t block = 0; block < counts_.size(); ++block) {
      const uint32_t turn = clock.TurnOf(block);
      counts_[block] = (clock.now.count + turn % period) / period + turn / period;
      if ((clock.now.count + turn) % period == 0) blocks_ |= uint64_t{1} << block;
    }
  }

  // For each row of a whole range, 1 if its turn is on this tick. All ranges are alike.
  std::array<uint8_t, AgentRange::kSize> DueRows() const {
    static_assert(AgentRange::kSize == 64 * kBlock);
    std::array<uint8_t, AgentRange::kSize> due;
    for (size_t block = 0; block < 64; ++block)
      std::memset(&due[block * kBlock], static_cast<int>(blocks_ >> block & 1), kBlock);
    return due;
  }

  // Counts that row's turns, from a start that spreads every nth of them over the blocks.
  uint32_t CountOf(uint32_t row) const { return counts_[row / kBlock % 64]; }

 private:
  std::array<uint32_t, 64> counts_;
  uint64_t blocks_ = 0;
};

}  // namespace phalanx
