#include "stream/squad_status.h"

#include "sim/agents/squad_plans.h"
#include "sim/agents/squad_tactics.h"
#include "sim/content/pack.h"
#include "sim/core/state.h"

namespace phalanx {
namespace {

ShownOrder ShowOrder(OrderKind kind, Manoeuvre manoeuvre) {
  if (manoeuvre == Manoeuvre::kFallBack) return ShownOrder::kFallBack;
  if (manoeuvre == Manoeuvre::kPatrol) return ShownOrder::kPatrol;
  switch (kind) {
    case OrderKind::kAttack:
      return ShownOrder::kAttack;
    case OrderKind::kMove:
      return ShownOrder::kMove;
    case OrderKind::kHold:
      return ShownOrder::kHold;
    case OrderKind::kStop:
      return ShownOrder::kStop;
  }
  return ShownOrder::kUnknown;
}

}  // namespace

ShownStance ShowStance(SquadStance stance) {
  switch (stance) {
    case SquadStance::kAggressive:
      return ShownStance::kAggressive;
    case SquadStance::kDefensive:
      return ShownStance::kDefensive;
    case SquadStance::kHoldFire:
      return ShownStance::kHoldFire;
  }
  return ShownStance::kUnknown;
}

SquadStatus StatusOf(const State& state, uint32_t squad) {
  const Squad& row = state.Get<Squads>().squads[squad];
  SquadStatus status{
      .team = row.team,
      .morale = static_cast<uint8_t>((row.morale.raw + Fixed::kOne - 1) / Fixed::kOne),
      .routing = row.routing,
      .order = ShowOrder(row.order.kind, Manoeuvre::kPlain),
      .facing = row.facing};
  if (state.pack().rules() >= 2) {
    status.order = ShowOrder(row.order.kind, state.Get<SquadPlans>().plans[squad].order.manoeuvre);
    const SquadCondition& condition = state.Get<SquadTactics>().squads[squad];
    status.stance = ShowStance(condition.stance);
    status.facing = condition.front;
  }
  if (row.routing) status.facing = row.flight;
  return status;
}

}  // namespace phalanx
