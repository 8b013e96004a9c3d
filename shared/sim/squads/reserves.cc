#include "sim/squads/reserves.h"

#include "sim/squads/hunting.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kReserveDistance = 3_fx;  // From its front rank to the friends ahead.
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

// How many squads back it would be if it waited, or 0 if its way is clear. It looks ahead of its
// left, its middle and its right, and most of those must be blocked.
uint16_t RankBehindFriends(const SquadContext& context, const Column<Stance>& stances,
                           uint32_t number, Vec2 front, Vec2 across) {
  const Squad& squad = context.squads.squads[number];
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
    const auto is_waiting = [&](const Neighbour& other) {
      return context.agents.squad[other.row].index != number &&
             (stances[other.row] == Stance::kFighting || stances[other.row] == Stance::kQueuing ||
              rank_of(other) > 0);
    };
    const Neighbour* other =
        context.index.Nearest(probe, kProbeRadius, 1U << squad.team, is_waiting);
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
      if (context.index.Nearest(end, 3_fx, UINT32_MAX,
                                [](const Neighbour& /*other*/) { return true; }) != nullptr)
        continue;
      open |= side < 0 ? SquadPlan::kLeftOpen : SquadPlan::kRightOpen;
      break;
    }
  }
  return open;
}

}  // namespace

void ReviewFront(const SquadContext& context, const Column<Stance>& stances, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const Vec2 heading = HeadingOf(context, squad, plan);
  uint16_t rank = 0;
  Fixed depth;
  if (!squad.fighting && squad.alive >= 8 && FightsHandToHand(context, number)) {
    // Twice the mean distance from the middle is the half size of a block, and strays barely move
    // it.
    std::array<int64_t, 2> sums{};
    for (uint32_t row = squad.first; row < squad.members().last; ++row) {
      if (!context.agents.IsAlive(row)) continue;
      const Vec2 offset = ToLocal(context.bodies.position[row] - squad.centre, heading);
      sums = {sums[0] + Abs(offset.x).raw, sums[1] + Abs(offset.y).raw};
    }
    depth = Min(Fixed::FromRaw(sums[0] / squad.alive), 500_fx) * 2;
    const Vec2 across = RightOf(heading) * Min(Fixed::FromRaw(sums[1] / squad.alive), 500_fx);
    rank = RankBehindFriends(context, stances, number,
                             squad.centre + heading * (depth + kReserveDistance), across);
  }
  const bool is_stopped = rank > 0 || plan.held_up > 0;
  const Vec2 front =
      Hunts(squad) && Within(squad.goal - squad.centre, 30_fx)
          ? squad.goal
          : context.terrain.Confine(squad.centre + heading * (depth + kReserveDistance * 2));
  plan.open_flanks = is_stopped ? FindOpenFlanks(context, front, heading) : 0;
  plan.reserve_rank = plan.open_flanks == 0 ? rank : 0;
}

}  // namespace phalanx
