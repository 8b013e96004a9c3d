#pragma once

#include <array>
#include <cstring>

#include "sim/content/pack.h"
#include "sim/core/pool.h"

namespace phalanx {

// More of an agent's memory, for a tree that needs it.
struct TreeMemoryPage {
  uint32_t agent = 0;
  std::array<uint8_t, 28> bytes{};

  void Describe(auto& f) const {
    f("agent", agent);
    f("bytes", bytes);
  }
};

// What trees remember. A rank-and-file tree fits in the agent's row; a larger one goes on in the
// pool, so one elaborate hero costs the army nothing.
class TreeMemory {
 public:
  Pool<TreeMemoryPage> pages;
  Column<uint8_t> woken;   // It was hit or given an order, and thinks on the next tick.
  Column<uint8_t> boards;  // The global blackboard, and then each team's.

  explicit TreeMemory(const Setup& setup);

  // From rules 2, rows are short if three quarters of them start with a tree that fits.
  uint32_t row_bytes() const { return row_bytes_; }
  uint8_t* RowOf(uint32_t agent) { return rows_ + size_t{agent} * row_bytes_; }
  const uint8_t* RowOf(uint32_t agent) const { return rows_ + size_t{agent} * row_bytes_; }

  // The agent's {target}.
  AgentId TargetOf(uint32_t agent) const {
    uint32_t value = 0;
    std::memcpy(&value, RowOf(agent), sizeof value);
    return {value - 1};
  }

  void Declare(ColumnList& columns);

 private:
  static constexpr uint32_t kShortRow = 8;
  static constexpr uint32_t kLongRow = 20;

  uint32_t row_bytes_ = kLongRow;
  Column<std::array<uint8_t, kShortRow>> short_rows_;
  Column<std::array<uint8_t, kLongRow>> long_rows_;
  uint8_t* rows_ = nullptr;  // Those of the two that are in use.
};

}  // namespace phalanx
