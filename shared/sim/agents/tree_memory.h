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

// What trees remember. A rank-and-file tree fits in the column; a larger one goes on in the pool,
// so one elaborate hero costs the army nothing.
struct TreeMemory {
  using Memory = std::array<uint8_t, 20>;

  Column<Memory> memory;
  Pool<TreeMemoryPage> pages;
  Column<uint8_t> woken;   // It was hit or given an order, and thinks on the next tick.
  Column<uint8_t> boards;  // The global blackboard, and then each team's.

  explicit TreeMemory(const Setup& setup);

  // The agent's {target}.
  AgentId TargetOf(uint32_t agent) const {
    uint32_t value = 0;
    std::memcpy(&value, memory[agent].data(), sizeof value);
    return {value - 1};
  }

  void Declare(ColumnList& columns);
};

}  // namespace phalanx
