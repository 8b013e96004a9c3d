#include "sim/squads/flight.h"

#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kSafeDistance = 45_fx;
constexpr Fixed kLongestDash = 48_fx;
constexpr int32_t kWaysTried = 16;
constexpr Fixed kWidestScatter = 14_fx;

// Keeps the members' arrangement, and loosens it.
void Scatter(const SquadContext& context, Squad& squad) {
  const Vec2 ahead = Direction(squad.facing);
  for (const uint32_t row : squad.members()) {
    if (!context.agents.IsAlive(row)) continue;
    const Vec2 stray = Direction(Angle::FromRaw(static_cast<int64_t>(Mix(row) >> 48))) * 4_fx;
    const Vec2 offset = (context.bodies.position[row] - squad.centre) * 1.3_fx + stray;
    context.squads.place[row] = FormationPlace::From(
        ToLocal(ClampLength(offset, kWidestScatter + squad.spacing * (squad.width / 4)), ahead));
    context.plans.members[row].station = 0;
  }
}

}  // namespace

void PlanFlight(const SquadContext& context, uint32_t number) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  context.plans.SetRoute(plan, {});
  squad.direct = true;
  plan.reserve_rank = 0;
  plan.target = SquadPlan::kNoTarget;
  plan.claims_ground = plan.spreading = plan.expects_oncoming = plan.meets_oncoming = false;

  const Vec2 from = CentralMemberPosition(context.agents, context.bodies, squad);
  const Neighbour* enemy = context.NearestSeenEnemy(squad, from, kSafeDistance);
  if (enemy == nullptr && !condition.shattered && !condition.WasAttackedWithin(3_fx, context.clock))
    return StandFast(context.agents, context.bodies, context.squads.place, squad);

  const Vec2 away = Split(from - (enemy != nullptr ? enemy->position : condition.threat)).direction;
  const Vec2 start = StartOf(context.pack, squad.slot.index).value_or(from);
  const Vec2 home = Split(start - NearestEnemyStart(context.pack, squad.team, start)).direction;
  const Vec2 liked = away * 30_fx + home * 20_fx +
                     (squad.stage == Stage::kMarching ? Direction(squad.flight) * 10_fx : Vec2{});
  const WalkGrid grid = context.GridOf(squad);
  Fixed best = -kMaxMapSize;
  for (int32_t i = 0; i < kWaysTried; ++i) {
    const Angle angle = AngleOf(liked) + Angle::FromRaw(i * Angle::kTurn / kWaysTried);
    const Vec2 way = Direction(angle);
    Fixed run = kLongestDash;
    while (run > 2_fx && !grid.CanWalk(from, context.terrain.Confine(from + way * run)))
      run = run * 0.6_fx;
    const Vec2 probe = context.terrain.Confine(from + way * Min(run, 10_fx));
    const Fixed score = Dot(way, liked) + Min(run, 30_fx) -
                        (context.NearestSeenEnemy(squad, probe, 4_fx) != nullptr ? 40_fx : 0_fx);
    if (score <= best) continue;
    best = score;
    squad.flight = angle;
    squad.goal = context.terrain.Confine(from + way * run);
  }
  squad.facing = squad.flight;
  squad.stage = Stage::kMarching;
  Scatter(context, squad);
}

}  // namespace phalanx
