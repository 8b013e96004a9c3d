#include "sim/economy/actions.h"

#include <algorithm>
#include <string>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/economy/upgrades.h"
#include "sim/match/construction.h"
#include "sim/match/spawn.h"
#include "sim/vision/sightings.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

constexpr int64_t kMostPendingActions = 64;  // Of one slot.
constexpr Fixed kMusterGap = 2_fx;           // From a structure to the squad that it raises.

bool HasFinished(const Structures& structures, uint32_t team, Ref<StructureType> type) {
  return std::ranges::any_of(structures.all, [&](const Structure& structure) {
    return structure.type == type && structure.team == team && structure.is_finished();
  });
}

// When a structure will have done the actions that it has.
Tick FreeAt(const State& state, uint32_t structure) {
  Tick free = state.clock().now;
  for (const PendingAction& pending : state.Get<Economy>().pending) {
    if (pending.structure == structure) free = std::max(free, pending.due);
  }
  return free;
}

// The structure at the order's point or, with no point, the suitable one that is free soonest.
std::optional<uint32_t> StructureFor(const State& state, const ActionOrder& order) {
  const Pack& pack = state.pack();
  const Structures& structures = state.Get<Structures>();
  const auto& kinds = pack.actions[order.action].at;
  const auto suits = [&](uint32_t row) {
    const Structure& structure = structures.all[row];
    return structure.is_finished() && structure.team == pack.slots[order.slot].team.index &&
           (!kinds[0] || std::ranges::count(kinds, structure.type) > 0);
  };
  if (order.at) {
    const Terrain& terrain = state.Get<Terrain>();
    const std::optional<uint32_t> row = terrain.StructureAt(terrain.CellAt(*order.at));
    return row && suits(*row) ? row : std::nullopt;
  }
  std::optional<uint32_t> best;
  Tick soonest = Tick::Never();
  for (uint32_t row = 0; row < structures.all.rows() && soonest > state.clock().now; ++row) {
    if (!suits(row) || FreeAt(state, row) >= soonest) continue;
    best = row;
    soonest = FreeAt(state, row);
  }
  return best;
}

CellRect CellsToBuildOn(const Pack& pack, const ActionOrder& order) {
  return CellsAround(pack.map[0], pack.structures[pack.actions[order.action].place], *order.at,
                     order.turned);
}

Refusal CheckActionAim(const State& state, const ActionOrder& order) {
  const Pack& pack = state.pack();
  const PlayerAction& action = pack.actions[order.action];
  const uint32_t team = pack.slots[order.slot].team.index;
  if (bool{order.target} != (action.aim == ActionAim::kAgent)) return Refusal::kWrongAim;
  if (action.aim == ActionAim::kStructure) {
    if (StructureFor(state, order)) return Refusal::kNone;
    return order.at ? Refusal::kWrongAim : Refusal::kMissingPrerequisite;
  }
  if (order.at.has_value() != (action.aim == ActionAim::kPoint)) return Refusal::kWrongAim;
  if (action.place)
    return CheckGround(state, pack.structures[action.place], CellsToBuildOn(pack, order), team);
  if (!order.at || !action.spawn.unit) return Refusal::kNone;
  const Terrain& terrain = state.Get<Terrain>();
  if (!state.Get<Vision>().Sees(team, terrain.Confine(*order.at))) return Refusal::kUnseenGround;
  return terrain.IsBlocked(terrain.CellAt(*order.at)) ? Refusal::kBlockedGround : Refusal::kNone;
}

// Whether the reserve has rows for a squad, besides those that are on their way.
bool HasRoomFor(const State& state, const PlayerAction& action) {
  uint64_t wanted = action.spawn.count;
  for (const PendingAction& pending : state.Get<Economy>().pending) {
    const PlayerAction::Spawn& spawn = state.pack().actions[pending.action].spawn;
    wanted += spawn.unit ? spawn.count : 0;
  }
  const Room room = MeasureRoom(state);
  return wanted <= room.rows && action.spawn.count <= room.longest_run;
}

// A squad forms up beside its structure, on the side with the most room; of equal ones, that
// towards the enemy. It faces away from the structure.
void MusterBeside(const State& state, const Structure& structure, Army& army) {
  const Terrain& terrain = state.Get<Terrain>();
  const Bounds bounds = structure.bounds(state.pack());
  const Fixed half_depth =
      state.pack().units[army.unit].radius * static_cast<int32_t>(Sqrt(army.count) + 1);
  const Vec2 enemy = NearestEnemyStart(state.pack(), structure.team, bounds.centre());
  std::pair<int32_t, int64_t> best{INT32_MIN, 0};
  for (const Vec2 out : {Vec2{1_fx, {}}, Vec2{{}, 1_fx}, Vec2{-1_fx, {}}, Vec2{{}, -1_fx}}) {
    const Vec2 door =
        bounds.centre() + out * (Abs(Dot(bounds.size(), out)) / 2 + terrain.cell_size() / 2);
    const Vec2 at = terrain.Confine(door + out * (kMusterGap + half_depth));
    const int32_t enough = (half_depth / terrain.cell_size()).Whole() + 1;
    const bool is_open = !terrain.IsBlocked(terrain.CellAt(door)) && terrain.IsClear(door, at);
    const std::pair<int32_t, int64_t> merit{
        is_open ? std::min(terrain.ClearanceOf(terrain.CellAt(at)), enough) : -1,
        -LengthSquared(enemy - at)};
    if (merit <= best) continue;
    best = merit;
    army.at = at;
    army.facing = AngleOf(out);
  }
}

// False if there is no room for the squad yet.
bool RaiseSquad(State& state, const PendingAction& pending) {
  const Pack& pack = state.pack();
  const PlayerAction::Spawn& spawn = pack.actions[pending.action].spawn;
  const Ref<Team> team = pack.slots[pending.slot].team;
  Army army{.team = team,
            .slot = pending.slot,
            .unit = spawn.unit,
            .count = spawn.count,
            .at = pending.at,
            .facing = AngleOf(NearestEnemyStart(pack, team.index, pending.at) - pending.at),
            .squad_size = kMaxSquadSize,
            .order = spawn.order};
  const Structures& structures = state.Get<Structures>();
  if (structures.stands(pending.structure))
    MusterBeside(state, structures.all[pending.structure], army);
  return MeasureRoom(state).longest_run >= army.count && SpawnArmy(state, army) > 0;
}

// It takes the whole State, as spawning writes to every column.
void FinishActions(State& state, const Pack& pack, Clock clock, Economy& economy,
                   Events<ActionDone>& done) {
  size_t kept = 0;
  for (PendingAction pending : economy.pending) {
    const PlayerAction& action = pack.actions[pending.action];
    if (pending.due <= clock.now && action.spawn.unit && !RaiseSquad(state, pending))
      pending.due = clock.After(1_fx);
    if (pending.due > clock.now) {
      economy.pending[kept++] = pending;
      continue;
    }
    ++economy.RecordOf(pending.slot, pending.action).done;
    if (action.upgrade.buff) GrantUpgrade(state, pending.slot);
    done.Post({pending});
  }
  economy.pending.resize(kept);
}

void DropLostActions(const Events<StructureFell>& falls, Economy& economy) {
  uint32_t seen = 0;
  falls.ForEach([&](const StructureFell& fall) {
    if (++seen <= economy.falls_handled) return;
    economy.falls_handled = seen;
    const auto is_lost = [&](const PendingAction& pending) {
      return pending.structure == fall.row;
    };
    for (const PendingAction& pending : economy.pending)
      economy.RecordOf(pending.slot, pending.action).ordered -= is_lost(pending) ? 1 : 0;
    std::erase_if(economy.pending, is_lost);
  });
}

ActionOrder ActionOrderOf(const Command& command) {
  const Vec2 point{{command.argument(2)}, {command.argument(3)}};
  return {Ref<Slot>::At(command.player_slot()),
          Ref<PlayerAction>::At(command.argument(0)),
          point.x.raw != Command::kAbsent ? std::optional(point) : std::nullopt,
          {static_cast<uint32_t>(command.argument(1))},
          command.argument(4) != 0};
}

Refusal CheckAct(const State& state, const Command& command) {
  if (command.argument(0) >= std::ssize(state.pack().actions) ||
      (command.argument(2) == Command::kAbsent) != (command.argument(3) == Command::kAbsent))
    return Refusal::kOutOfRange;
  return CheckAction(state, ActionOrderOf(command));
}

void CheckActionTables(PackCheck& check) {
  const Pack& pack = check.pack;
  const auto limit = [&](const auto& table, uint32_t most) {
    if (table.size() > most)
      check.Require(false, table, table[most], "",
                    "this passes the limit of " + std::to_string(most) + " rows");
  };
  limit(pack.resources, kMaxResources);
  limit(pack.actions, kMaxActions);
  for (const Resource& resource : pack.resources)
    check.Require(resource.start <= resource.most, pack.resources, resource, "start",
                  "must not be more than `most`");
  for (const PlayerAction& action : pack.actions) {
    const auto require = [&](bool holds, std::string_view field, std::string_view cause) {
      check.Require(holds, pack.actions, action, field, cause);
    };
    require(!action.place || action.aim == ActionAim::kPoint, "place", "needs `aim = \"point\"`");
    require(!action.at[0] || action.aim == ActionAim::kStructure, "at",
            "needs `aim = \"structure\"`");
    require(action.spawn.unit || action.spawn.count == 1, "spawn.count", "needs a `spawn.unit`");
    require(action.spawn.order != OrderKind::kMove, "spawn.order",
            "cannot be move, as there is no point to go to");
    require(action.upgrade.buff || !action.upgrade.units[0], "upgrade.units",
            "needs an `upgrade.buff`");
    require(!action.upgrade.buff || !pack.buffs[action.upgrade.buff].attach, "upgrade.buff",
            "cannot be one that attaches");
    require(
        std::ranges::count(action.after, Ref<PlayerAction>::At(&action - pack.actions.data())) == 0,
        "after", "names the action itself");
  }
}

}  // namespace

Refusal CheckActionIsOpen(const State& state, Ref<Slot> slot, Ref<PlayerAction> action) {
  const Pack& pack = state.pack();
  const Economy& economy = state.Get<Economy>();
  const PlayerAction& def = pack.actions[action];
  const ActionRecord& record = economy.RecordOf(slot, action);
  if (record.ordered >= LimitOf(pack, def)) return Refusal::kLimitReached;
  for (const Ref<StructureType> type : def.needs) {
    if (type && !HasFinished(state.Get<Structures>(), pack.slots[slot].team.index, type))
      return Refusal::kMissingPrerequisite;
  }
  for (const Ref<PlayerAction> earlier : def.after) {
    if (earlier && economy.RecordOf(slot, earlier).done == 0) return Refusal::kMissingPrerequisite;
  }
  if (def.aim == ActionAim::kStructure && !StructureFor(state, {slot, action}))
    return Refusal::kMissingPrerequisite;
  if (record.ready > state.clock().now) return Refusal::kCoolingDown;
  for (uint32_t row = 0; row < pack.resources.rows(); ++row) {
    const auto resource = Ref<Resource>::At(row);
    if (PriceOf(pack, def, resource) > economy.StockOf(slot, resource))
      return Refusal::kCannotAfford;
  }
  // One that takes no time is done on this tick, and queues for nothing.
  const auto queues = [&](const PendingAction& pending) {
    return pending.slot == slot && pending.due > state.clock().now;
  };
  return std::ranges::count_if(economy.pending, queues) >= kMostPendingActions ? Refusal::kQueueFull
                                                                               : Refusal::kNone;
}

Refusal CheckAction(const State& state, const ActionOrder& order) {
  Refusal refusal = CheckActionIsOpen(state, order.slot, order.action);
  if (refusal == Refusal::kNone) refusal = CheckActionAim(state, order);
  const PlayerAction& action = state.pack().actions[order.action];
  return refusal == Refusal::kNone && action.spawn.unit && !HasRoomFor(state, action)
             ? Refusal::kNoRoom
             : refusal;
}

void StartAction(State& state, const ActionOrder& order) {
  const Pack& pack = state.pack();
  const Clock clock = state.clock();
  const PlayerAction& action = pack.actions[order.action];
  Economy& economy = state.Get<Economy>();
  // A script may just have demolished a structure, whose row this action's own could take.
  DropLostActions(state.Get<Events<StructureFell>>(), economy);
  for (uint32_t row = 0; row < pack.resources.rows(); ++row)
    economy.Give(order.slot, Ref<Resource>::At(row),
                 -PriceOf(pack, action, Ref<Resource>::At(row)));
  ActionRecord& record = economy.RecordOf(order.slot, order.action);
  record.ready = clock.After(action.cooldown);
  ++record.ordered;

  PendingAction pending{.due = clock.After(action.seconds),
                        .target = order.target,
                        .action = order.action,
                        .slot = order.slot};
  if (action.aim == ActionAim::kStructure) {
    pending.structure = *StructureFor(state, order);
    pending.at = state.Get<Structures>().all[pending.structure].bounds(pack).centre();
    if (action.seconds > 0_fx)
      pending.due = FreeAt(state, pending.structure) + clock.rate.Ticks(action.seconds);
  } else if (order.target) {
    pending.at = state.Get<Bodies>().position[order.target.index()];
  } else {
    pending.at =
        order.at ? *order.at : StartOf(pack, order.slot.index).value_or(pack.map[0].size() / 2);
  }
  if (action.place) {  // The action is done when its structure is, and is lost if that falls.
    const CellRect cells = CellsToBuildOn(pack, order);
    const Fixed seconds =
        action.seconds > 0_fx ? action.seconds : pack.structures[action.place].build_time;
    PlaceStructure(state, action.place, order.slot, cells, seconds);
    pending.structure =
        state.Get<Terrain>().StructureAt(cells.first).value_or(PendingAction::kNoStructure);
    pending.due = clock.After(seconds);
  }
  economy.pending.push_back(pending);
}

void RegisterActions(Registry& registry) {
  using Type = Argument::Type;
  constexpr RulesRange kRules = SinceRules(2);
  registry.AddPackCheck(CheckActionTables, kRules);
  registry.AddPart<Economy>(Scope::kWorld, kRules);
  registry.AddEvent<ActionDone>(kRules);
  registry.AddCommand(
      {.code = static_cast<uint16_t>(CommandCode::kAct),
       .name = "act",
       .arguments = {{.name = "action",
                      .required = true,
                      .max = kMaxActions - 1,
                      .table = PlayerAction::kTable},
                     {"target", Type::kAgent, false, Command::kAbsent},
                     {"x", Type::kX, false, Command::kAbsent},
                     {"y", Type::kY, false, Command::kAbsent},
                     {"turned", Type::kBool}},
       .check = CheckAct,
       .apply = [](State& state,
                   const Command& command) { StartAction(state, ActionOrderOf(command)); },
       .rules = kRules});
}

const SystemFunction kFinishActions = SystemFunction::Of<&FinishActions>();
const SystemFunction kDropLostActions = SystemFunction::Of<&DropLostActions>();

}  // namespace phalanx
