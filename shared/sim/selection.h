#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "sim/setup.h"

namespace phalanx {

// The rows of a range for which `test` gives anything but zero. In a battle the next agent's mood
// is a coin toss, so a loop that skipped the idle ones would mispredict on half of them. This picks
// the others out with no branch.
class Selection {
 public:
  Selection(AgentRange range, const auto& test) {
    size_t count = 0;
    for (const uint32_t row : range) {
      rows_[count] = row;
      count += test(row) != 0 ? 1 : 0;
    }
    count_ = count;
  }

  std::span<const uint32_t> rows() const { return {rows_.data(), count_}; }
  auto begin() const { return rows_.begin(); }
  auto end() const { return rows_.begin() + count_; }

 private:
  std::array<uint32_t, AgentRange::kSize> rows_;
  size_t count_;
};

// Ten times a second each agent has a beat, on which it may think and, if it is standing, feels its
// neighbours. Rows take their beats in blocks, so that a tick reads whole cache lines.
class Beat {
 public:
  static constexpr Fixed kSeconds = 0.1_fx;
  static constexpr uint32_t kBlock = 16;

  explicit Beat(Clock clock) {
    const auto period = static_cast<uint32_t>(clock.rate.Period(kSeconds));
    for (uint32_t block = 0; block < counts_.size(); ++block) {
      const uint32_t turn = clock.TurnOf(block);
      counts_[block] = (clock.now.count + turn % period) / period + turn / period;
      if ((clock.now.count + turn) % period == 0) blocks_ |= uint64_t{1} << block;
    }
  }

  bool Falls(uint32_t row) const { return (blocks_ >> (row / kBlock % 64) & 1) != 0; }

  // Counts that row's beats, from a start that spreads every nth of them over the blocks.
  uint32_t CountOf(uint32_t row) const { return counts_[row / kBlock % 64]; }

 private:
  std::array<uint32_t, 64> counts_;
  uint64_t blocks_ = 0;
};

}  // namespace phalanx
