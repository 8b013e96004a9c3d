#include "sim/squads/shooting.h"

#include "sim/content/arms.h"
#include "sim/nav/line_of_fire.h"
#include "sim/squads/hunting.h"

namespace phalanx {
namespace {

constexpr Fixed kHaltingShare = 0.85_fx;  // Of its range.
constexpr Fixed kAtItsGoal = 4_fx;
constexpr int32_t kBearingsTried = 16;
constexpr int kOtherTargetsTried = 3;
constexpr uint32_t kWorkPerShotTest = 60;

Fixed RangeAt(const SquadContext& context, const Unit& unit, const Skill& shot, Vec2 from,
              Vec2 to) {
  const Fixed height = context.terrain.GroundAt(from) - context.terrain.GroundAt(to);
  const Fixed range = Min(shot.range, unit.range);
  return range + Clamp(height * shot.height_reach, 0_fx, range / 2);
}

std::optional<Vec2> FiringPositionAt(const SquadContext& context, const Squad& squad, Vec2 from,
                                     Vec2 enemy) {
  const Unit& unit = context.pack.units[squad.unit];
  const Skill& shot = *RangedSkillOf(context.pack, unit);
  const Terrain& terrain = context.terrain;
  const Fixed range = Min(shot.range, unit.range);
  const auto serves = [&](Vec2 spot) {
    if (spot != terrain.Confine(spot) || terrain.IsBlocked(terrain.CellAt(spot))) return false;
    context.navigation.work += kWorkPerShotTest;
    return Flight(context.rules, *ProjectileOf(context.pack, shot),
                  WithZ(spot, terrain.GroundAt(spot)), WithZ(enemy, terrain.GroundAt(enemy)))
               .IsClear(terrain) &&
           context.navigation.Connects(context.GridOf(squad), from, spot);
  };
  if (Within(squad.goal - enemy, range * kHaltingShare) && serves(squad.goal)) return squad.goal;
  const Angle towards_squad = AngleOf(from - enemy);
  for (const Fixed share : {0.8_fx, 0.6_fx, 0.95_fx, 0.35_fx}) {
    // To either side in turn, from the bearing that the squad is on.
    for (int32_t i = 0; i < kBearingsTried; ++i) {
      const int32_t steps = (i + 1) / 2 * (i % 2 == 0 ? 1 : -1);
      const Vec2 way =
          Direction(towards_squad + Angle::FromRaw(steps * Angle::kTurn / kBearingsTried));
      if (const Vec2 spot = enemy + way * (range * share); serves(spot)) return spot;
    }
  }
  return std::nullopt;
}

}  // namespace

bool HasComeInRange(const SquadContext& context, uint32_t number) {
  const Squad& squad = context.squads.squads[number];
  const SquadPlan& plan = context.plans.plans[number];
  const Unit& unit = context.pack.units[squad.unit];
  const Skill* shot = RangedSkillOf(context.pack, unit);
  if (shot == nullptr || squad.order.kind != OrderKind::kAttack || squad.stage == Stage::kArrived ||
      plan.cut_short || plan.held_up * 3 > squad.alive || squad.alive < 4 ||
      (squad.stage == Stage::kMarching && Within(squad.goal - squad.centre, kAtItsGoal)))
    return true;
  const Fixed share = context.tactics.squads[number].in_range ? 1_fx : kHaltingShare;
  const auto is_in_range = [&](Vec2 at) {
    return Within(at - squad.centre, RangeAt(context, unit, *shot, squad.centre, at) * share);
  };
  if (const AgentId named = squad.order.enemy;
      context.agents.IsAlive(named) &&
      context.vision.Sees(squad.team, context.bodies.position[named.index()]))
    return is_in_range(context.bodies.position[named.index()]);
  if (const std::optional<Vec2> focus = KnownPosition(context, squad, plan.focus, squad.centre))
    return is_in_range(*focus);
  const Neighbour* nearest = context.NearestSeenEnemy(squad, squad.centre, shot->range * 3 / 2);
  return nearest != nullptr && is_in_range(nearest->position);
}

std::optional<Vec2> FindFiringPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                       Vec2 enemy) {
  const Squad& squad = context.squads.squads[number];
  const Skill* shot = RangedSkillOf(context.pack, context.pack.units[squad.unit]);
  if (shot == nullptr || ProjectileOf(context.pack, *shot) == nullptr) return std::nullopt;
  if (squad.fighting && Within(squad.goal - squad.centre, shot->range / 2)) return squad.goal;
  std::optional<Vec2> spot = FiringPositionAt(context, squad, from, enemy);
  if (context.plans.plans[number].focus != SquadPlan::kNoTarget) return spot;
  int tried = 0;
  for (uint32_t other = 0;
       !spot && tried < kOtherTargetsTried && other < context.squads.squads.rows(); ++other) {
    const Sighting sighting = context.SightingOf(squad, other);
    if (!sighting.is_known() || !Within(sighting.centre - from, shot->range * 3)) continue;
    spot = FiringPositionAt(context, squad, from, sighting.centre);
    ++tried;
  }
  return spot;
}

}  // namespace phalanx
