#include "sim/commander/commanders.h"

#include <utility>

#include "sim/ai/compiled_trees.h"
#include "sim/ai/mind.h"
#include "sim/combat/skills.h"
#include "sim/commander/commander.h"
#include "sim/commander/nodes.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr Fixed kCommanderPeriod = 1_fx;

// The state of every slot's commander. It has no rows in a battle that has no commander.
struct Commanders {
  Column<BattlePlan> plans;  // By slot.
  Column<uint8_t> memory;    // Of their trees, one after another.

  explicit Commanders(const Setup& setup) {
    for (const Slot& slot : setup.pack.slots) {
      if (!slot.commander) continue;
      plans.resize(setup.pack.slots.size());
      memory.resize(memory.size() + setup.pack.trees[slot.commander].memory);
    }
  }

  void Declare(ColumnList& columns) {
    columns.Add("battle_plans", plans, Rows::kFixed, Audience::kNobody, SinceRules(2));
    columns.Add("commander_memory", memory, Rows::kFixed, Audience::kNobody, SinceRules(2));
  }
};

// Nodes that need an agent, for its team's blackboard or its dice, get one of the commander's own.
void RunCommanderTree(State& state, Commander& commander, const Tree& tree, uint8_t* memory) {
  const uint32_t lane = state.setup().ranges();
  Mind mind(state, state.Get<Squads>(), state.Get<Intents>(),
            state.Get<Events<SkillRequest>>().outbox(lane),
            state.Get<Events<Teleport>>().outbox(lane),
            state.Get<Events<BoardWrite>>().outbox(lane));
  mind.squad = &commander.SquadOf(commander.troops()[0]);
  mind.row = mind.squad->first;
  while (mind.row + 1 < mind.squad->members().last && !mind.agents.IsAlive(mind.row)) ++mind.row;
  mind.unit = &mind.pack.units[mind.squad->unit];
  mind.memory = memory;
  mind.commander = &commander;
  mind.Run(state.Get<CompiledTrees>().RootOf(tree));
}

// It takes the whole State, as it gives orders in the way that commands do.
void RunCommanders(State& state, const Pack& pack, Clock clock, const Match& match,
                   const Events<Presence>& presences, SquadTactics& tactics,
                   Commanders& commanders) {
  if (commanders.plans.empty()) return;
  presences.ForEach([&](const Presence& presence) {
    if (!presence.joined) tactics.player_orders[presence.slot.index] = 0;
  });
  uint8_t* next_memory = commanders.memory.data();
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    if (!pack.slots[slot].commander) continue;
    const Tree& tree = pack.trees[pack.slots[slot].commander];
    uint8_t* memory = std::exchange(next_memory, next_memory + tree.memory);
    if (match.seats[slot].joined || match.seats[slot].surrendered ||
        tactics.player_orders[slot] != 0) {
      commanders.plans[slot] = {};
      continue;
    }
    if (clock.now.count > 1 && !clock.Every(kCommanderPeriod, clock.TurnOf(slot * 7))) continue;
    Commander commander(state, slot, commanders.plans[slot]);
    if (!commander.troops().empty()) RunCommanderTree(state, commander, tree, memory);
  }
}

}  // namespace

void RegisterCommanders(Registry& registry) {
  registry.AddPart<Commanders>(Scope::kWorld, SinceRules(2));
  for (const NodeType& type : CommanderNodes()) registry.AddNodeType(type);
}

const SystemFunction kRunCommanders = SystemFunction::Of<&RunCommanders>();

}  // namespace phalanx
