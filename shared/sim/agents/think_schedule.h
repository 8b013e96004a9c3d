#pragma once

#include <algorithm>
#include <array>
#include <cstring>

#include "math/divider.h"
#include "sim/core/setup.h"

namespace phalanx {

// Staggers work that each agent does at 10 Hz: thinking, and collision for those who are idle. Rows
// take their turns in blocks of 16, so that a tick reads whole cache lines.
class ThinkSchedule {
 public:
  static constexpr Fixed kSeconds = 0.1_fx;
  static constexpr uint32_t kBlock = 16;

  // A byte for each row of a whole range. All ranges are alike.
  using Rows = std::array<uint8_t, AgentRange::kSize>;

  explicit ThinkSchedule(Clock clock) {
    const auto period = static_cast<uint32_t>(clock.rate.Period(kSeconds));
    const Divider by_period(static_cast<int32_t>(period));
    const uint32_t turns = clock.now.count / period;
    const uint32_t phase = clock.now.count % period;
    for (uint32_t block = 0; block < kBlocks; ++block) {
      const uint32_t ticks = phase + clock.TurnOf(block);
      const auto more = static_cast<uint32_t>(by_period(static_cast<int32_t>(ticks)));
      counts_[block] = turns + more;
      due_[block] = ticks == more * period ? 1 : 0;
    }
  }

  // 1 for each row whose turn is on this tick.
  Rows DueRows() const {
    Rows rows;
    for (size_t block = 0; block < kBlocks; ++block)
      std::memset(&rows[block * kBlock], due_[block], kBlock);
    return rows;
  }

  // Visits the parts of a run that lie in blocks whose turn is on this tick.
  void ForEachDueBlock(AgentRange run, const auto& visit) const {
    for (uint32_t block = run.first / kBlock; block * kBlock < run.last; ++block) {
      if (due_[block % kBlocks] != 0)
        visit(AgentRange{std::max(block * kBlock, run.first),
                         std::min((block + 1) * kBlock, run.last)});
    }
  }

  // Counts that row's turns, from a start that spreads every nth of them over the blocks and
  // ranges.
  uint32_t CountOf(uint32_t row) const {
    return counts_[row / kBlock % kBlocks] + row / AgentRange::kSize;
  }

 private:
  static constexpr uint32_t kBlocks = AgentRange::kSize / kBlock;

  std::array<uint32_t, kBlocks> counts_;
  std::array<uint8_t, kBlocks> due_;
};

}  // namespace phalanx
