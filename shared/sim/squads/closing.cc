#include "sim/squads/closing.h"

#include "sim/squads/hunting.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kMakingRoom = 3_fx;
constexpr Fixed kWrappedDepth = 6_fx;
constexpr Fixed kSideStep = 8_fx;
constexpr Fixed kOverlapRadius = 1.5_fx;

// 1 or -1 if another squad of friends stands on this one's ground: the side on which to make room.
int32_t SideToMakeRoom(const SquadContext& context, uint32_t number, Vec2 right) {
  const Squad& squad = context.squads.squads[number];
  const auto is_stranger = [&](const Neighbour& other) {
    const Squad& theirs = context.squads.squads[context.agents.squad[other.row]];
    return &theirs != &squad && !theirs.routing && theirs.alive * 4 > squad.alive &&
           Within(theirs.centre - squad.centre,
                  Fixed::FromInt(context.tactics.squads[number].half_width));
  };
  const Neighbour* other =
      context.index.Nearest(squad.centre, kOverlapRadius, 1U << squad.team, is_stranger);
  if (other == nullptr) return 0;
  const Ref<Squad> theirs = context.agents.squad[other->row];
  const Fixed offset = Dot(squad.centre - context.squads.squads[theirs].centre, right);
  return offset > 0_fx || (offset == 0_fx && number > theirs.index) ? 1 : -1;
}

}  // namespace

bool ReviewDiversion(const SquadContext& context, uint32_t number) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  if (squad.order.kind != OrderKind::kAttack || (!squad.order.has_point && !plan.diverted))
    return false;
  const bool is_stopped =
      condition.in_melee || plan.held_up * 4 > squad.alive || plan.side_step != 0;
  if (!plan.diverted && condition.stance == SquadStance::kHoldFire) return false;
  if (!plan.diverted &&
      !(is_stopped && condition.IsFormed(squad) && FightsHandToHand(context, number)))
    return false;
  const Fixed reach = is_stopped ? kClosingDistance : kClosingDistance / 3;
  const Neighbour* enemy = context.index.Nearest(
      squad.centre, reach, EnemiesOf(squad.team), [&](const Neighbour& other) {
        return !context.squads.squads[context.agents.squad[other.row]].routing &&
               context.vision.Sees(squad.team, other.position);
      });
  const bool barred =
      enemy != nullptr && context.GridOf(squad).CanWalk(squad.centre, enemy->position);
  if (barred == plan.diverted) return false;
  plan.diverted = barred;
  squad.order.has_point = !barred;
  plan.target = SquadPlan::kNoTarget;
  return true;
}

bool CloseAsALine(const SquadContext& context, uint32_t number, Vec2 from, Vec2 enemy) {
  Squad& squad = context.squads.squads[number];
  const SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  const Ray way = Split(enemy - squad.centre);
  const WalkGrid grid = context.GridOf(squad);
  if (way.length > kClosingDistance || !condition.IsFormed(squad) || !squad.direct ||
      !FightsHandToHand(context, number) || context.SightingOf(squad, plan.target).routing)
    return false;
  if (condition.in_melee &&
      std::abs(TurnBetween(squad.facing, condition.front)) > Angle::kTurn / 12)
    squad.facing = condition.front;

  FormationShape& shape = context.scratch.shape;
  shape.Draw(squad, context.pack.units[squad.unit].radius);
  const Vec2 ahead = Direction(squad.facing);
  // Wings that have wrapped round move the centre, and not the anchor.
  const Vec2 middle = condition.in_melee ? squad.anchor : squad.centre;
  const Vec2 gap = ToLocal(enemy - middle, ahead);
  const Fixed half_depth = shape.spacing() * std::min(shape.ranks(), 500) / 2;
  // In melee it closes only what lies beyond its own ranks and files.
  const Fixed aside =
      condition.in_melee ? Max(Abs(gap.y) - shape.half_width() / 2, 0_fx) : Abs(gap.y);
  Vec2 step{gap.x >= 0_fx ? Max(gap.x - half_depth, 0_fx) : Min(gap.x + half_depth, 0_fx),
            gap.y < 0_fx ? -aside : aside};
  if (const int32_t side = SideToMakeRoom(context, number, RightOf(ahead)); side != 0)
    step.y = (Max(step.x, 0_fx) / 2 + kMakingRoom) * side;
  if (plan.side_step != 0)
    step = ToLocal(RightOf(way.direction) * (kSideStep * plan.side_step), ahead);
  const Vec2 goal = context.terrain.Confine(middle + ToWorld(step, ahead));
  if (!grid.CanWalk(from, goal)) return false;
  squad.goal = goal;
  return true;
}

void WrapRoundEnemy(const SquadContext& context, uint32_t number, std::span<Vec2> places) {
  const Squad& squad = context.squads.squads[number];
  const uint16_t target = context.plans.plans[number].target;
  if (!context.SightingOf(squad, target).in_sight() || !FightsHandToHand(context, number)) return;
  const Vec2 ahead = Direction(squad.facing);
  const Fixed front = std::ranges::max(places, {}, &Vec2::x).x;
  std::array<Fixed, 2> edges{-kMaxMapSize,
                             -kMaxMapSize};  // How far its near ranks reach, left and right.
  for (const uint32_t row : context.squads.squads[target].members()) {
    const Vec2 at = ToLocal(context.bodies.position[row] - squad.goal, ahead);
    if (context.agents.IsAlive(row) && Abs(at.x - front) < kWrappedDepth &&
        context.vision.Sees(squad.team, context.bodies.position[row]))
      edges = {Max(edges[0], -at.y), Max(edges[1], at.y)};
  }
  for (const int32_t side : {-1, 1}) {
    const Fixed edge = edges[side < 0 ? 0 : 1] + squad.spacing;
    const Vec2 corner = squad.goal + ToWorld(Vec2{front, edge * side}, ahead);
    const Vec2 beside = corner + ToWorld(Vec2{kWrappedDepth / 2, kWrappedDepth / 2 * side}, ahead);
    if (edge < 0_fx || !context.terrain.IsClear(corner, beside) ||
        context.NearestSeenEnemy(squad, beside, kWrappedDepth / 2) != nullptr)
      continue;
    for (Vec2& place : places) {
      if (const Fixed overhang = place.y * side - edge; overhang > squad.spacing)
        place = {front + overhang - squad.spacing, (edge + front - place.x) * side};
    }
  }
}

}  // namespace phalanx
