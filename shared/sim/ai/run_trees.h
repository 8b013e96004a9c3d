#pragma once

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

// Runs the trees of those agents of a range whose turn it is, and calls `after` when each has run.
// An agent thinks on every nth of its turns, and when it is woken. One who must stand for a skill
// can do nothing else, and thinks again when that is over.
void RunTrees(Mind& mind, AgentRange range, TreeMemory& tree_memory, TreeTrace& trace,
              const auto& after) {
  const CompiledTrees& trees = mind.state.Get<CompiledTrees>();
  const Pack& pack = mind.pack;
  const Agents& agents = mind.agents;
  const ThinkSchedule schedule(mind.clock);
  const std::array due = schedule.DueRows();
  const Selection able(range, [&](size_t row) {
    return (due[row - range.first] | tree_memory.woken[row]) &
           static_cast<int>(agents.life[row] == Life::kAlive) &
           static_cast<int>((agents.status[row] & (status::kSteered | status::kBusy)) == 0);
  });
  for (const uint32_t row : able) {
    const Unit& unit = pack.units[agents.unit[row]];
    const auto turns_per_thought = static_cast<uint32_t>((unit.think * 10 + 0.5_fx).Whole());
    const uint32_t count = schedule.CountOf(row) + row / AgentRange::kSize;
    mind.woken = tree_memory.woken[row] != 0;
    if ((count % turns_per_thought != 0 && !mind.woken) || !unit.tree) continue;
    tree_memory.woken[row] = 0;
    mind.row = row;
    mind.unit = &unit;
    mind.squad = &mind.squads.squads[agents.squad[row]];
    mind.turn = count / turns_per_thought;
    mind.moved = false;
    mind.trace = trace.watched == row ? &trace : nullptr;
    if (mind.trace != nullptr) trace.woken = mind.woken;

    const Tree& tree = pack.trees[unit.tree];
    if (tree.memory <= sizeof(TreeMemory::Memory)) {
      mind.memory = tree_memory.memory[row].data();
      mind.Run(trees.RootOf(tree));
    } else {
      RunPagedTree(mind, trees.RootOf(tree), tree, tree_memory);
    }

    if (!mind.moved) mind.intents.Stand(row, mind.intents.yaw[row], Stance::kIdle);
    after();
  }
}

}  // namespace phalanx
