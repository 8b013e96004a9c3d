#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/ai/node.h"
#include "sim/pack/pack.h"
#include "sim/pool.h"
#include "sim/setup.h"

namespace phalanx {

class ColumnList;
class Registry;
struct PackCheck;

// More of an agent's memory, for a tree that needs it.
struct MindPage {
  uint32_t agent = 0;
  std::array<uint8_t, 28> bytes{};

  void Describe(auto& f) const {
    f("agent", agent);
    f("bytes", bytes);
  }
};

// What trees remember. A rank-and-file tree fits in the column; a larger one goes on in the pool,
// so one elaborate hero costs the army nothing.
struct Minds {
  using Memory = std::array<uint8_t, 20>;

  Column<Memory> memory;
  Pool<MindPage> pages;
  Column<uint8_t> woken;   // It was hit or given an order, and thinks on the next tick.
  Column<uint8_t> boards;  // The global blackboard, and then each team's.

  explicit Minds(const Setup& setup);

  // The agent's {target}.
  AgentId TargetOf(uint32_t agent) const;

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

// Where a shared variable is in Minds::boards.
inline size_t BoardOffset(const Pack& pack, const TreePort& port, uint32_t team) {
  const BoardSizes& sizes = pack.boards[0];
  return port.offset +
         (port.scope == PortScope::kTeam ? sizes.global + size_t{team} * sizes.team : 0);
}

// The pack's trees, ready to run and shared by all agents.
class Forest {
 public:
  explicit Forest(const Setup& setup);

  const Node& RootOf(const Tree& tree) const { return nodes_[tree.nodes.first]; }
  uint32_t RowOf(const Node& node) const { return static_cast<uint32_t>(&node - nodes_.data()); }

  static void Check(PackCheck& check);

 private:
  std::vector<Node> nodes_;
};

enum class BoardChange : uint8_t { kSet, kAdd, kPush, kPop, kClear };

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

extern const SystemFunction kClearMinds;
extern const SystemFunction kThink;
extern const SystemFunction kFindWays;
extern const SystemFunction kApplySharedChanges;

}  // namespace phalanx
