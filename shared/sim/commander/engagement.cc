#include "sim/commander/engagement.h"

#include "sim/content/arms.h"

namespace phalanx {
namespace {

// The metres that a squad would walk for a better match, and to find an enemy not yet outnumbered.
constexpr Fixed kWalkForAdvantage = 8_fx;
constexpr Fixed kWalkPerAssigned = 12_fx;
constexpr Fixed kWalkForShooters = 15_fx;
constexpr Fixed kWalkToKeepTarget = 8_fx;
constexpr Fixed kFlankBerth = 12_fx;
constexpr Fixed kRunUp = 15_fx;

// Half the width of a squad of that many, three times as wide as it is deep.
Fixed ReachOf(const Sighting& sighting) {
  return Fixed::FromInt(Sqrt(3U * sighting.count)) / 2 + 1_fx;
}

Fixed CostOfTarget(const Commander& commander, const Troop& troop, const KnownEnemy& enemy) {
  const Squad& squad = commander.SquadOf(troop);
  const int32_t count = std::max<int32_t>(enemy.sighting.count, 1);
  return Length(enemy.sighting.centre - squad.centre) -
         commander.AdvantageOf(squad.unit, enemy.unit) * kWalkForAdvantage +
         Fixed::Ratio(std::min(enemy.assigned + squad.alive / 2, count * 4), count) *
             kWalkPerAssigned -
         (commander.context.plans.plans[troop.number].focus == enemy.number ? kWalkToKeepTarget
                                                                            : 0_fx);
}

KnownEnemy* CheapestTarget(Commander& commander, const auto& cost_of, const auto& suits) {
  KnownEnemy* best = nullptr;
  Fixed least;
  for (KnownEnemy& enemy : commander.enemies()) {
    if (!enemy.sighting.in_sight()) continue;
    const Fixed cost = cost_of(enemy);
    if ((best != nullptr && cost >= least) || !suits(enemy)) continue;
    best = &enemy;
    least = cost;
  }
  return best;
}

// Whether a straight run at an enemy would meet its side or its back, and nobody else first.
bool IsExposed(Commander& commander, const Troop& troop, const KnownEnemy& target, bool any_side) {
  const Vec2 from = commander.PositionOf(troop);
  const Ray way = Split(target.sighting.centre - from);
  if (!any_side && Dot(way.direction, Direction(target.sighting.front)) < -0.2_fx) return false;
  const auto screens = [&](Vec2 centre, Fixed reach) {
    const Vec2 at = ToLocal(centre - from, way.direction);
    return at.x > 0_fx && at.x < way.length - 4_fx && Abs(at.y) < reach;
  };
  for (const KnownEnemy& other : commander.enemies()) {
    if (&other != &target && other.sighting.count * 4 > commander.SquadOf(troop).alive &&
        screens(other.sighting.centre, ReachOf(other.sighting)))
      return false;
  }
  for (const Troop& other : commander.troops()) {
    const SquadCondition& condition = commander.ConditionOf(other);
    if (condition.in_melee &&
        screens(commander.SquadOf(other).centre, Fixed::FromInt(condition.half_width)))
      return false;
  }
  return commander.context.terrain.IsClear(from, target.sighting.centre);
}

// The next point on the way round the nearer end of the enemy's line, or none once it is behind.
std::optional<Vec2> NextFlankingPoint(Commander& commander, const Troop& troop,
                                      const KnownEnemy& target, Fixed radius) {
  const Vec2 ahead = Direction(commander.plan.facing);
  const Vec2 origin = target.sighting.centre;
  Fixed left;
  Fixed right;
  for (const KnownEnemy& enemy : commander.enemies()) {
    const Vec2 at = ToLocal(enemy.sighting.centre - origin, ahead);
    if (!Within(at, radius) || enemy.sighting.count * 4 < commander.SquadOf(troop).alive) continue;
    left = Min(left, at.y - ReachOf(enemy.sighting));
    right = Max(right, at.y + ReachOf(enemy.sighting));
  }
  const Vec2 here = ToLocal(commander.SquadOf(troop).centre - origin, ahead);
  const Fixed berth = kFlankBerth + Fixed::FromInt(commander.ConditionOf(troop).half_width) / 2;
  const bool goes_right = here.y > (left + right) / 2;
  const Fixed lane = goes_right ? right + berth : left - berth;
  const bool is_clear = goes_right ? here.y > right : here.y < left;
  if (here.x > kRunUp / 3) return std::nullopt;
  return origin + ToWorld(Vec2{is_clear ? kRunUp : here.x, lane}, ahead);
}

}  // namespace

void Engage(Commander& commander, Role role, Fixed radius) {
  commander.ForEachFree(role, [&](Troop& troop) {
    if (radius <= 0_fx || commander.IsInMelee(troop)) return commander.AttackNearest(troop);
    const Vec2 from = commander.PositionOf(troop);
    KnownEnemy* enemy = CheapestTarget(
        commander, [&](const KnownEnemy& other) { return CostOfTarget(commander, troop, other); },
        [&](const KnownEnemy& other) {
          return other.sighting.count * 8 >= commander.SquadOf(troop).alive &&
                 Within(other.sighting.centre - from, radius) &&
                 commander.context.terrain.IsClear(from, other.sighting.centre);
        });
    if (enemy == nullptr) return;
    // Naming one man to shooters would waste a volley on him.
    commander.ConditionOf(troop).shoots ? commander.AttackNearest(troop)
                                        : commander.Attack(troop, *enemy);
  });
}

void Flank(Commander& commander, Role role, Fixed radius) {
  const SquadContext& context = commander.context;
  const auto shoots = [&](const KnownEnemy& enemy) {
    return RangedSkillOf(context.pack, context.pack.units[enemy.unit]) != nullptr;
  };
  commander.ForEachFree(role, [&](Troop& troop) {
    if (commander.IsInMelee(troop)) return commander.AttackNearest(troop);
    const Squad& squad = commander.SquadOf(troop);
    KnownEnemy* target = CheapestTarget(
        commander,
        [&](const KnownEnemy& enemy) {
          return CostOfTarget(commander, troop, enemy) - (shoots(enemy) ? kWalkForShooters : 0_fx);
        },
        [&](const KnownEnemy& enemy) {
          return (shoots(enemy) || enemy.sighting.in_melee) &&
                 enemy.sighting.count * 4 >= squad.alive &&
                 Within(enemy.sighting.centre - squad.centre, radius);
        });
    if (target == nullptr) return;
    if (IsExposed(commander, troop, *target, shoots(*target)))
      return commander.Attack(troop, *target);
    const std::optional<Vec2> point = NextFlankingPoint(commander, troop, *target, radius);
    if (!point) return commander.Attack(troop, *target);
    if (*point != context.terrain.Confine(*point) ||
        !context.GridOf(squad).CanWalk(commander.PositionOf(troop), *point))
      return;
    target->assigned += squad.alive;
    commander.Move(troop, *point, AngleOf(target->sighting.centre - *point));
  });
}

}  // namespace phalanx
