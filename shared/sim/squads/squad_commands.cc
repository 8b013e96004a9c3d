// The commands to squads. All start with the same three arguments, which choose the squads.

#include "sim/squads/squad_commands.h"

#include "sim/agents/agents.h"
#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/nav/terrain.h"
#include "sim/squads/orders.h"

namespace phalanx {
namespace {

using Type = Argument::Type;

Refusal CheckSquads(const State& state, const Command& command) {
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const uint32_t first = command.arguments[0];
  for (uint32_t number = first; number < first + command.arguments[1]; ++number) {
    // One answer for another's squad and for none, so that asking counts nobody's squads.
    if (number >= squads.rows() || squads[number].slot.index != command.slot)
      return Refusal::kNotYours;
    if (command.arguments[2] != 0 && squads[number].queued == Squad::kQueue)
      return Refusal::kQueueFull;
  }
  return Refusal::kNone;
}

Refusal CheckAttack(const State& state, const Command& command) {
  const auto& [first, count, queue, x, y, enemy] = command.arguments;
  if ((x == Command::kAbsent) != (y == Command::kAbsent)) return Refusal::kOutOfRange;
  const AgentId target{static_cast<uint32_t>(enemy)};
  if (target &&
      state.Get<Agents>().team[target.index()] == state.pack().slots[command.slot].team.index) {
    return Refusal::kNotAllowed;
  }
  return CheckSquads(state, command);
}

void OrderSquads(State& state, const Command& command, const Order& order) {
  const std::span<Squad> squads =
      std::span(state.Get<Squads>().squads).subspan(command.arguments[0], command.arguments[1]);
  SquadMiddle middle;
  for (const Squad& squad : squads) middle.Add(squad);
  for (Squad& squad : squads) {
    if (squad.alive == 0) continue;
    GiveOrder(squad, middle.ShareOf(order, squad, state.Get<Terrain>()), command.arguments[2] != 0);
  }
}

void ApplyMove(State& state, const Command& command) {
  const auto& [first, count, queue, x, y, facing] = command.arguments;
  const bool has_facing = facing != Command::kAbsent;
  OrderSquads(state, command,
              {.point = {{x}, {y}},
               .facing = Angle::FromRaw(has_facing ? facing : 0),
               .has_point = true,
               .has_facing = has_facing,
               .kind = OrderKind::kMove});
}

void ApplyAttack(State& state, const Command& command) {
  const auto& [first, count, queue, x, y, enemy] = command.arguments;
  Order order{.enemy = {static_cast<uint32_t>(enemy)}, .kind = OrderKind::kAttack};
  order.has_point = x != Command::kAbsent && !order.enemy;
  if (order.has_point) order.point = {{x}, {y}};
  OrderSquads(state, command, order);
}

void ApplyFormation(State& state, const Command& command) {
  OrderSquads(state, command,
              {.formation = static_cast<Formation>(command.arguments[3]), .has_formation = true});
}

template <OrderKind kKind>
void ApplyPlain(State& state, const Command& command) {
  OrderSquads(state, command, {.kind = kKind});
}

}  // namespace

void RegisterSquadCommands(Registry& registry) {
  const auto add = [&](CommandCode code, std::string_view name, const std::vector<Argument>& more,
                       void (*apply)(State&, const Command&),
                       Refusal (*check)(const State&, const Command&) = CheckSquads) {
    std::vector<Argument> arguments = {
        {.name = "squad", .required = true, .max = kMaxSquads},
        {.name = "count", .fallback = 1, .min = 1, .max = kMaxSquads},
        {.name = "queue", .type = Type::kBool}};
    for (const Argument& argument : more) arguments.push_back(argument);
    registry.AddCommand({.code = static_cast<uint16_t>(code),
                         .name = name,
                         .arguments = arguments,
                         .check = check,
                         .apply = apply,
                         .to_squads = true});
  };
  add(CommandCode::kMove, "move",
      {{"x", Type::kX, true},
       {"y", Type::kY, true},
       {"facing", Type::kDegrees, false, Command::kAbsent}},
      ApplyMove);
  add(CommandCode::kAttack, "attack",
      {{"x", Type::kX, false, Command::kAbsent},
       {"y", Type::kY, false, Command::kAbsent},
       {"target", Type::kAgent, false, Command::kAbsent}},
      ApplyAttack, CheckAttack);
  add(CommandCode::kHold, "hold", {}, ApplyPlain<OrderKind::kHold>);
  add(CommandCode::kStop, "stop", {}, ApplyPlain<OrderKind::kStop>);
  add(CommandCode::kFormation, "formation",
      {{.name = "formation",
        .type = Type::kChoice,
        .required = true,
        .choices = NamesOf(Formation{})}},
      ApplyFormation);
}

}  // namespace phalanx
