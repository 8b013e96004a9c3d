#include "sim/squads/reserves.h"

#include <utility>

#include "sim/content/arms.h"
#include "sim/squads/closing.h"
#include "sim/squads/hunting.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/squads/traffic.h"

namespace phalanx {
namespace {

constexpr Fixed kReserveDistance = 3_fx;  // From its front rank to the friends ahead.
constexpr Fixed kSupportDistance = 18_fx;
constexpr Fixed kNoOvertaking = 80_fx;
constexpr Fixed kProbeRadius = 1.5_fx;
// Squads that waited for each other would count their ranks up for ever, and this ends that.
constexpr uint16_t kDeepestReserve = 24;

Vec2 HeadingOf(const SquadContext& context, const Squad& squad, const SquadPlan& plan) {
  for (const Station& station : context.plans.RouteOf(plan)) {
    if (station.remaining < plan.remaining - 4_fx)
      return Split(station.PointAt({}) - squad.centre).direction;
  }
  return Split(squad.goal - squad.centre).direction;
}

// Whether a squad of shooters has shot its last, and so has only its knives.
bool IsSpent(const SquadContext& context, uint32_t number) {
  return !context.tactics.squads[number].shoots &&
         RangedSkillOf(context.pack, context.pack.units[context.squads.squads[number].unit]) !=
             nullptr;
}

// How many squads back it would be if it waited, or 0 if its way is clear. It looks ahead of its
// left, its middle and its right, and most of those must be blocked.
uint16_t RankBehindFriends(const SquadContext& context, const Column<Stance>& stances,
                           uint32_t number, Vec2 front, Vec2 across) {
  const Squad& squad = context.squads.squads[number];
  const bool near_enemy = Hunts(squad) && Within(squad.goal - squad.centre, kNoOvertaking);
  int blocked = 0;
  uint16_t rank = kDeepestReserve;
  for (const int32_t side : {-1, 0, 1}) {
    const Vec2 probe = front + across * side;
    if (probe != context.terrain.Confine(probe) ||
        context.terrain.IsBlocked(context.terrain.CellAt(probe))) {
      blocked += side != 0 ? 1 : 0;
      continue;
    }
    const auto rank_of = [&](const Neighbour& other) {
      return context.plans.plans[context.agents.squad[other.row].index].reserve_rank;
    };
    // One that is waiting lets the squad ahead get clear, or each start and stop would close them
    // up. Nor do horse ride through their own foot as the lines meet.
    const auto is_just_ahead = [&](const Neighbour& other) {
      const Squad& theirs = context.squads.squads[context.agents.squad[other.row]];
      const bool overtakes = near_enemy && context.pack.units[squad.unit].speed >
                                               context.pack.units[theirs.unit].speed * 1.5_fx;
      return (context.plans.plans[number].reserve_rank > 0 || overtakes) && !theirs.routing &&
             theirs.order.kind == OrderKind::kAttack && theirs.alive * 4 > squad.alive &&
             FightsHandToHand(context, context.agents.squad[other.row].index) &&
             Dot(theirs.centre - squad.centre, front - squad.centre) > 0_fx;
    };
    const auto is_waiting = [&](const Neighbour& other) {
      return context.agents.squad[other.row].index != number &&
             (stances[other.row] == Stance::kFighting ||
              !IsSpent(context, context.agents.squad[other.row].index)) &&
             (is_just_ahead(other) || stances[other.row] == Stance::kFighting ||
              stances[other.row] == Stance::kQueuing || rank_of(other) > 0 ||
              context.tactics.squads[context.agents.squad[other.row].index].in_melee);
    };
    const Neighbour* other =
        context.index.NearestClose(probe, kProbeRadius, 1U << squad.team, is_waiting);
    if (other == nullptr || !context.terrain.IsClear(squad.centre, probe)) continue;
    ++blocked;
    rank = std::min(rank, rank_of(*other));
  }
  return blocked >= 2 && rank < kDeepestReserve ? static_cast<uint16_t>(rank + 1) : 0;
}

uint8_t FindOpenFlanks(const SquadContext& context, Vec2 front, Vec2 heading) {
  uint8_t open = 0;
  for (const int32_t side : {-1, 1}) {
    for (const Fixed distance : {12_fx, 24_fx}) {
      const Vec2 end = front + RightOf(heading) * distance * side;
      if (end != context.terrain.Confine(end) || !context.terrain.IsClear(front, end)) break;
      if (context.index.AnyWithin(end, 3_fx, UINT32_MAX,
                                  [](const Neighbour& /*other*/) { return true; }))
        continue;
      open |= side < 0 ? SquadPlan::kLeftOpen : SquadPlan::kRightOpen;
      break;
    }
  }
  return open;
}

// A squad that is spent leaves the front to any attacking friends near it who are better armed.
bool LeavesFrontToOthers(const SquadContext& context, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  const auto is_better_armed = [&](const Neighbour& other) {
    const uint32_t theirs = context.agents.squad[other.row].index;
    const Squad& friends = context.squads.squads[theirs];
    return friends.order.kind == OrderKind::kAttack && !friends.routing &&
           friends.alive * 4 > squad.alive && FightsHandToHand(context, theirs) &&
           !IsSpent(context, theirs);
  };
  return IsSpent(context, number) && context.plans.plans[number].focus == SquadPlan::kNoTarget &&
         context.index.Nearest(squad.centre, kSupportDistance, 1U << squad.team, is_better_armed) !=
             nullptr;
}

// The enemy that a hunter could walk straight to, if that is close.
std::optional<Vec2> TargetInView(const SquadContext& context, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  if (!Hunts(squad) || !Within(squad.goal - squad.centre, kClosingDistance)) return std::nullopt;
  const std::optional<Vec2> target =
      KnownPosition(context, squad, context.plans.plans[number].target, squad.centre);
  return target && Within(*target - squad.centre, kClosingDistance) &&
                 context.GridOf(squad).CanWalk(squad.centre, *target)
             ? target
             : std::nullopt;
}

// Half a squad's depth and a quarter of its width, along a heading. Twice the mean distance from
// the middle is the half size of a block, and strays barely move it.
Vec2 SpreadOf(const SquadContext& context, const Squad& squad, Vec2 heading) {
  std::array<int64_t, 2> sums{};
  for (const uint32_t row : squad.members()) {
    if (!context.agents.IsAlive(row)) continue;
    const Vec2 offset = ToLocal(context.bodies.position[row] - squad.centre, heading);
    sums = {sums[0] + Abs(offset.x).raw, sums[1] + Abs(offset.y).raw};
  }
  return {Min(Fixed::FromRaw(sums[0] / squad.alive), 500_fx) * 2,
          Min(Fixed::FromRaw(sums[1] / squad.alive), 500_fx)};
}

}  // namespace

void ReviewFront(const SquadContext& context, const Column<Stance>& stances, uint32_t number) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  const int8_t side_step = std::exchange(plan.side_step, 0);
  plan.open_flanks = 0;
  if ((condition.in_melee && condition.IsFormed(squad)) || LeavesFrontToOthers(context, number)) {
    plan.reserve_rank = condition.in_melee ? 0 : 1;
    return;
  }

  const bool may_wait = !squad.fighting && squad.alive >= 8 && FightsHandToHand(context, number);
  const std::optional<Vec2> target = TargetInView(context, number);
  const Vec2 heading =
      target ? Split(*target - squad.centre).direction : HeadingOf(context, squad, plan);
  const Vec2 spread = may_wait ? SpreadOf(context, squad, heading) : Vec2{};
  plan.reserve_rank =
      may_wait ? RankBehindFriends(context, stances, number,
                                   squad.centre + heading * (spread.x + kReserveDistance),
                                   RightOf(heading) * spread.y)
               : 0;
  if ((plan.reserve_rank == 0 && plan.held_up == 0) ||
      (!target && IsNearNarrowGap(context, number)))
    return;
  const Vec2 front = target.value_or(
      context.terrain.Confine(squad.centre + heading * (spread.x + kReserveDistance * 2)));
  plan.open_flanks = FindOpenFlanks(context, front, heading);
  if (plan.reserve_rank == 0 || plan.open_flanks == 0 || !target) return;

  plan.reserve_rank = 0;
  context.plans.SetRoute(plan, {});
  squad.direct = true;
  const bool both = plan.open_flanks == (SquadPlan::kLeftOpen | SquadPlan::kRightOpen);
  const bool right = both ? (Mix(number + context.clock.dice.seed) & 1) != 0
                          : plan.open_flanks == SquadPlan::kRightOpen;
  plan.side_step = side_step != 0 ? side_step : static_cast<int8_t>(right ? 1 : -1);
}

}  // namespace phalanx
