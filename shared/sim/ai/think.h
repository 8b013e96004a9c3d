#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/agents/tree_memory.h"
#include "sim/content/pack.h"
#include "sim/core/node_type.h"
#include "sim/core/pool.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;

// Where a shared variable is in TreeMemory::boards.
inline size_t BoardOffset(const Pack& pack, const TreePort& port, uint32_t team) {
  const BoardSizes& sizes = pack.boards[0];
  return port.offset +
         (port.scope == PortScope::kTeam ? sizes.global + size_t{team} * sizes.team : 0);
}

enum class BoardChange : uint8_t { kSet, kAdd, kPush, kPop, kClear };  /// For Mind::Change.

// The event of a write to a shared blackboard.
struct BoardWrite {
  const TreePort* port;
  int64_t value;
  uint32_t team;
  BoardChange change;
};

// The event of an agent's putting itself somewhere else.
struct Teleport {
  uint32_t agent;
  Vec2 to;
};

// The nodes that one agent ran on the last tick, in the order that they started. It is not state,
// and watching changes no result.
struct TreeTrace {
  struct Step {
    uint32_t node;  // A row of Pack::tree_nodes.
    uint32_t depth;
    Status status;
  };

  uint32_t watched = UINT32_MAX;  // An agent's row.
  std::vector<Step> steps;
  bool woken = false;
  uint32_t depth = 0;

  void BeginTick() { steps.clear(); }
};

extern const SystemFunction kClearTreeMemory;
extern const SystemFunction kThink;
extern const SystemFunction kApplySharedChanges;

void RegisterTrees(Registry& registry);

}  // namespace phalanx
