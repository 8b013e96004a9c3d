// The commands to squads. All start with the same three arguments, which choose the squads.

#include "sim/squads/squad_commands.h"

#include <algorithm>

#include "sim/agents/agents.h"
#include "sim/agents/squad_tactics.h"
#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/core/standard_commands.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/split_and_merge.h"

namespace phalanx {
namespace {

using Type = Argument::Type;

Refusal CheckAttack(const State& state, const Command& command) {
  const auto& [first, count, queue, x, y, enemy] = command.arguments;
  if ((x == Command::kAbsent) != (y == Command::kAbsent)) return Refusal::kOutOfRange;
  const AgentId target{static_cast<uint32_t>(enemy)};
  if (target && state.Get<Agents>().team[target.index()] ==
                    state.pack().slots[command.player_slot()].team.index) {
    return Refusal::kNotAllowed;
  }
  return CheckSquadSelection(state, command);
}

std::vector<uint32_t> NamedSquads(const Command& command) {
  std::vector<uint32_t> numbers(command.arguments[1]);
  for (uint32_t number = command.arguments[0]; uint32_t& entry : numbers) entry = number++;
  return numbers;
}

std::vector<uint32_t> LivingSquads(const State& state, const Command& command) {
  std::vector<uint32_t> numbers = NamedSquads(command);
  std::erase_if(numbers,
                [&](uint32_t number) { return state.Get<Squads>().squads[number].alive == 0; });
  return numbers;
}

// An orders file has no join command, so the order itself takes the slot from its commander.
void NotePlayerOrder(State& state, const Command& command) {
  if (state.pack().slots[command.player_slot()].commander)
    state.Get<SquadTactics>().player_orders[command.player_slot()] = 1;
}

void OrderSquads(State& state, const Command& command, const Order& order, Manoeuvre manoeuvre = {},
                 std::optional<Vec2> line_end = {}) {
  const std::vector<uint32_t> squads = LivingSquads(state, command);
  if (squads.empty()) return;
  NotePlayerOrder(state, command);
  state.Get<GroupOrders>().Give(state, squads,
                                {order, command.arguments[2] != 0, false, manoeuvre, line_end});
}

Order OrderToPoint(const Command& command, OrderKind kind) {
  return {
      .point = {{command.arguments[3]}, {command.arguments[4]}}, .has_point = true, .kind = kind};
}

void ApplyForm(State& state, const Command& command) {
  OrderSquads(state, command, OrderToPoint(command, OrderKind::kMove), Manoeuvre::kPlain,
              Vec2{{command.argument(5)}, {command.argument(6)}});
}

template <OrderKind kKind, Manoeuvre kManoeuvre>
void ApplyManoeuvre(State& state, const Command& command) {
  OrderSquads(state, command, OrderToPoint(command, kKind), kManoeuvre);
}

// Splitting and merging take effect at once, so they cannot be queued.
Refusal CheckSplit(const State& state, const Command& command) {
  if (const Refusal refusal = CheckSquadSelection(state, command); refusal != Refusal::kNone)
    return refusal;
  const auto can_split = [&](uint32_t squad) {
    return CanSplit(state, squad, command.arguments[3]);
  };
  return command.arguments[2] == 0 && std::ranges::any_of(LivingSquads(state, command), can_split)
             ? Refusal::kNone
             : Refusal::kNotAllowed;
}

void ApplySplit(State& state, const Command& command) {
  for (const uint32_t squad : LivingSquads(state, command))
    SplitSquad(state, squad, command.arguments[3]);
}

Refusal CheckMerge(const State& state, const Command& command) {
  if (const Refusal refusal = CheckSquadSelection(state, command); refusal != Refusal::kNone)
    return refusal;
  return command.arguments[2] == 0 && CanMerge(state, NamedSquads(command)) ? Refusal::kNone
                                                                            : Refusal::kNotAllowed;
}

void ApplyMerge(State& state, const Command& command) { MergeSquads(state, NamedSquads(command)); }

// A stance takes effect at once too.
Refusal CheckStance(const State& state, const Command& command) {
  const Refusal refusal = CheckSquadSelection(state, command);
  return refusal == Refusal::kNone && command.arguments[2] != 0 ? Refusal::kNotAllowed : refusal;
}

void ApplyStance(State& state, const Command& command) {
  NotePlayerOrder(state, command);
  for (const uint32_t squad : NamedSquads(command))
    state.Get<SquadTactics>().squads[squad].stance = static_cast<SquadStance>(command.arguments[3]);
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

Refusal CheckSquadSelection(const State& state, const Command& command) {
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const uint32_t first = command.arguments[0];
  for (uint32_t number = first; number < first + command.arguments[1]; ++number) {
    // One answer for another's squad and for none, so that asking counts nobody's squads.
    if (number >= squads.rows() || squads[number].slot.index != command.player_slot())
      return Refusal::kNotYours;
    if (command.arguments[2] != 0 && squads[number].queued == Squad::kQueue)
      return Refusal::kQueueFull;
  }
  return Refusal::kNone;
}

std::vector<uint32_t> TakeOrderedSquads(State& state, const Command& command) {
  NotePlayerOrder(state, command);
  return LivingSquads(state, command);
}

std::vector<Argument> SquadArguments(const std::vector<Argument>& more) {
  std::vector<Argument> arguments = {{.name = "squad", .required = true, .max = kMaxSquads},
                                     {.name = "count", .fallback = 1, .min = 1, .max = kMaxSquads},
                                     {.name = "queue", .type = Type::kBool}};
  for (const Argument& argument : more) arguments.push_back(argument);
  return arguments;
}

void RegisterSquadCommands(Registry& registry) {
  const auto add = [&](CommandCode code, std::string_view name, const std::vector<Argument>& more,
                       void (*apply)(State&, const Command&),
                       Refusal (*check)(const State&, const Command&) = CheckSquadSelection) {
    registry.AddCommand({.code = static_cast<uint16_t>(code),
                         .name = name,
                         .arguments = SquadArguments(more),
                         .check = check,
                         .apply = apply,
                         .rules = code < CommandCode::kForm ? RulesRange{} : SinceRules(2),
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

  const Argument x{"x", Type::kX, true};
  const Argument y{"y", Type::kY, true};
  add(CommandCode::kForm, "form", {x, y, {"to_x", Type::kX, true}, {"to_y", Type::kY, true}},
      ApplyForm);
  add(CommandCode::kFallBack, "fall_back", {x, y},
      ApplyManoeuvre<OrderKind::kMove, Manoeuvre::kFallBack>);
  add(CommandCode::kPatrol, "patrol", {x, y},
      ApplyManoeuvre<OrderKind::kAttack, Manoeuvre::kPatrol>);
  add(CommandCode::kSplit, "split", {{.name = "members", .max = kMaxSquadSize}}, ApplySplit,
      CheckSplit);
  add(CommandCode::kMerge, "merge", {}, ApplyMerge, CheckMerge);
  add(CommandCode::kStance, "stance",
      {{.name = "stance",
        .type = Type::kChoice,
        .required = true,
        .choices = NamesOf(SquadStance{})}},
      ApplyStance, CheckStance);
}

}  // namespace phalanx
