#pragma once

#include <utility>

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/agents/think_schedule.h"
#include "sim/ai/compiled_trees.h"
#include "sim/ai/mind.h"
#include "sim/core/selection.h"
#include "sim/core/state.h"

namespace phalanx {

// Runs a tree whose memory goes on in the pool.
void RunPagedTree(Mind& mind, const Node& root, const Tree& tree, TreeMemory& tree_memory);

inline uint32_t TurnsPerThought(const Unit& unit) {
  return static_cast<uint32_t>((unit.think * 10 + 0.5_fx).Whole());
}

// The agents of a range who think on this tick.
Selection SelectThinkers(const Mind& mind, const ThinkSchedule& schedule, AgentRange range,
                         const TreeMemory& tree_memory);

// Asks for the rows that a thought is likely to read: first the agent's own, and once those have
// come, its target's.
void PrefetchThinker(const Mind& mind, const TreeMemory& tree_memory, uint32_t row);
void PrefetchTarget(const Mind& mind, const TreeMemory& tree_memory, uint32_t row);

// Runs the trees of those agents of a range whose turn it is, and calls `after` when each has run.
// An agent thinks on every nth of its turns, and when it is woken. One who must stand for a skill
// can do nothing else, and thinks again when that is over.
void RunTrees(Mind& mind, AgentRange range, TreeMemory& tree_memory, TreeTrace& trace,
              const auto& after) {
  const CompiledTrees& trees = mind.state.Get<CompiledTrees>();
  const ThinkSchedule schedule(mind.clock);
  const Selection thinkers = SelectThinkers(mind, schedule, range, tree_memory);
  constexpr size_t kAhead = 6;
  for (size_t i = 0; i < std::min(2 * kAhead, thinkers.size()); ++i)
    PrefetchThinker(mind, tree_memory, thinkers[i]);
  for (size_t i = 0; i < thinkers.size(); ++i) {
    if (i + 2 * kAhead < thinkers.size())
      PrefetchThinker(mind, tree_memory, thinkers[i + 2 * kAhead]);
    if (i + kAhead < thinkers.size()) PrefetchTarget(mind, tree_memory, thinkers[i + kAhead]);
    const uint32_t row = thinkers[i];
    const Unit& unit = mind.pack.units[mind.agents.unit[row]];
    if (!unit.tree) continue;
    mind.woken = std::exchange(tree_memory.woken[row], 0) != 0;
    mind.row = row;
    mind.unit = &unit;
    mind.squad = &mind.squads.squads[mind.agents.squad[row]];
    mind.turn = schedule.CountOf(row) / TurnsPerThought(unit);
    mind.moved = false;
    mind.trace = trace.watched == row ? &trace : nullptr;
    if (mind.trace != nullptr) trace.woken = mind.woken;

    const Tree& tree = mind.pack.trees[unit.tree];
    if (tree.memory <= tree_memory.row_bytes()) {
      mind.memory = tree_memory.RowOf(row);
      mind.Run(trees.RootOf(tree));
    } else {
      RunPagedTree(mind, trees.RootOf(tree), tree, tree_memory);
    }

    if (!mind.moved) mind.intents.Stand(row, mind.intents.yaw[row], Stance::kIdle);
    after();
  }
}

}  // namespace phalanx
