#include "sim/ai/nodes/find_target.h"

#include "sim/agents/squad_plans.h"
#include "sim/agents/squad_tactics.h"
#include "sim/ai/nodes/attack.h"
#include "sim/content/arms.h"
#include "sim/core/state.h"
#include "sim/nav/line_of_fire.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

using enum Status;

constexpr Purpose kSpreadRoll("spread target");
constexpr Fixed kAtHand = 2.6_fx;  // Between centres. One so near is fought whatever the order.
constexpr Fixed kAlwaysSeen = 4_fx;
constexpr Fixed kPointBlank = 8_fx;
constexpr Fixed kKnifeRadius = 6_fx;  // The battle radius of one who has shot its last.
// A member who has nothing to do while its squad fights looks this many times as far, which is what
// wraps a wide line round a narrow one.
constexpr int32_t kWrapFactor = 3;
// Once so many enemies have been found under cover, one test serves for those who stand this close.
constexpr int kExactFailures = 32;
constexpr Fixed kSameCover = 1.5_fx;
constexpr uint32_t kSpreadTries = 48;
constexpr int kSpreadShotTests = 4;

// One agent's search for an enemy. Seeing, shooting and walking are three tests: the team must see
// the enemy, and the agent must have either a clear shot or a clear walk. Each enemy within the
// radius is tested at most once, and there is no limit on how many fail.
class EnemySearch {
 public:
  EnemySearch(const Mind& mind, Fixed radius)
      : mind_(mind),
        squad_(*mind.squad),
        condition_(mind.tactics->squads[mind.agents.squad[mind.row].index]),
        plan_(mind.plans->plans[mind.agents.squad[mind.row].index]),
        here_(mind.bodies.position[mind.row]),
        shot_(RangedSkillOf(mind.pack, *mind.unit)),
        radius_(radius > 0_fx ? Min(radius, mind.unit->sight) : mind.unit->range) {
    keeping_radius_ = radius_;
    if (shot_ != nullptr && IsOutOfAmmunition(*mind.unit, *shot_, mind.vitals.resource[mind.row])) {
      shot_ = nullptr;
      if (radius <= 0_fx) radius_ = Min(radius_, kKnifeRadius);
    }
    if (radius > 0_fx) return;
    const bool attacking = squad_.order.kind == OrderKind::kAttack;
    if (shot_ != nullptr) {
      radius_ += Min(mind.bodies.z[mind.row] * shot_->height_reach, radius_ / 2);
      keeping_radius_ = radius_;
      // It keeps its rank until its squad has come in range.
      if (attacking && condition_.shoots && !condition_.in_range)
        radius_ = squad_.order.enemy ? kAtHand : radius_ / 2;
    } else {
      keeping_radius_ = attacking && squad_.fighting ? radius_ * kWrapFactor : radius_;
      if (mind.intents.stance[mind.row] == Stance::kIdle) radius_ = keeping_radius_;
    }
  }

  // The test that is cheap enough for every thought.
  bool IsNear(AgentId enemy) const {
    if (!IsTargetable(mind_, enemy) || mind_.agents.team[enemy.index()] == squad_.team)
      return false;
    const Vec2 at = mind_.bodies.position[enemy.index()];
    return Within(at - here_, keeping_radius_) &&
           (shot_ == nullptr || (Sees(at) && !IsTooNear(at)));
  }

  // The row of the enemy to fight. `last` is the one whom it has been fighting, if that is near.
  std::optional<uint32_t> Choose(std::optional<uint32_t> last) {
    if (last && !Accepts(*last, mind_.bodies.position[*last])) last.reset();
    const bool has_focus = plan_.focus < mind_.squads.squads.size();
    if (has_focus) {
      if (const std::optional<uint32_t> named = ChooseNamed()) return named;
    }
    Fixed radius = radius_;
    if (condition_.stance == SquadStance::kHoldFire && !has_focus) radius = Min(radius, kAtHand);
    if (shot_ != nullptr) return ChooseToShoot(radius, last);

    if (last) {
      // One that is only a little nearer is not worth turning for.
      radius = Min(radius, Length(mind_.bodies.position[*last] - here_) * 0.75_fx);
      if (radius < mind_.unit->radius * 3) return last;
    }
    const std::optional<uint32_t> nearest = Nearest(radius);
    if (nearest) last = nearest;
    return last && !KeepsRank(*last) ? last : std::nullopt;
  }

 private:
  bool Sees(Vec2 at) const {
    return Within(at - here_, kAlwaysSeen) || mind_.vision->Sees(squad_.team, at);
  }

  bool IsTooNear(Vec2 at) const {
    return shot_ != nullptr && LengthSquared(at - here_) < Square(shot_->least_range);
  }

  // What the order and the stance allow.
  bool MayFight(uint32_t row, Vec2 at) const {
    const uint16_t theirs = mind_.agents.squad[row].index;
    const bool holds_fire = condition_.stance == SquadStance::kHoldFire;
    if (theirs == plan_.focus) return true;
    if (Within(at - here_, kAtHand))
      return !holds_fire || condition_.WasAttackedWithin(3_fx, mind_.clock);
    if (holds_fire) return false;
    if (plan_.focus != SquadPlan::kNoTarget && plan_.sortie == Sortie::kNone)
      return shot_ != nullptr && Within(at - here_, kPointBlank);
    if (shot_ != nullptr) return true;
    const Squad& enemy = mind_.squads.squads[theirs];
    if (enemy.routing && mind_.pack.units[enemy.unit].speed * 1.2_fx > mind_.unit->speed)
      return false;
    return IsWithinLeash(at, 0_fx);
  }

  // Whether it could come within `reach` of a point without leaving the leash of its place.
  bool IsWithinLeash(Vec2 at, Fixed reach) const {
    if (squad_.order.kind == OrderKind::kAttack || condition_.stance == SquadStance::kAggressive)
      return true;
    const Vec2 place = squad_.goal + ToWorld(mind_.squads.place[mind_.row].offset(),
                                             CoarseDirection(squad_.facing));
    return Within(at - place,
                  Max(mind_.pack.settings[0].tactics.guard_leash + reach - kAtHand, 0_fx));
  }

  bool CanHit(uint32_t row, Vec2 at) const {
    const ProjectileDef* projectile = shot_ != nullptr ? ProjectileOf(mind_.pack, *shot_) : nullptr;
    if (shot_ != nullptr && !Reaches(mind_, *shot_, row)) {
      return squad_.order.kind != OrderKind::kHold && Within(at - here_, mind_.unit->range) &&
             IsWithinLeash(at, shot_->range) && mind_.terrain.IsClear(here_, at);
    }
    if (projectile == nullptr) return mind_.terrain.IsClear(here_, at);
    return Flight(mind_.state.rules(), *projectile, mind_.bodies.At(mind_.row),
                  mind_.bodies.At(row))
        .IsClear(mind_.terrain);
  }

  bool Accepts(uint32_t row, Vec2 at) {
    if (!Sees(at) || IsTooNear(at) || !MayFight(row, at)) return false;
    if (failures_ > kExactFailures && Within(at - mind_.bodies.position[covered_], kSameCover) &&
        mind_.bodies.z[row] == mind_.bodies.z[covered_] && !Within(at - here_, kAtHand))
      return false;
    ++tests_;
    if (CanHit(row, at)) return true;
    covered_ = row;
    ++failures_;
    return false;
  }

  std::optional<uint32_t> Nearest(Fixed radius) {
    const Neighbour* nearest = mind_.index.Nearest(
        here_, radius, EnemiesOf(squad_.team),
        [&](const Neighbour& other) { return Accepts(other.row, other.position); });
    return nearest != nullptr ? std::optional(nearest->row) : std::nullopt;
  }

  // A member of a formed squad keeps its place while a much slower friend is between it and the
  // enemy.
  bool KeepsRank(uint32_t enemy) const {
    const Ref<Skill> skill = mind_.unit->skills[0];
    if (!condition_.IsFormed(squad_) || (skill && Reaches(mind_, mind_.pack.skills[skill], enemy)))
      return false;
    const Fixed radius = mind_.unit->radius;
    const Vec2 step = Split(mind_.bodies.position[enemy] - here_).direction * (radius * 2.5_fx);
    const auto is_in_the_way = [&](const Neighbour& other) {
      return other.row != mind_.row &&
             Within(mind_.bodies.velocity[other.row], mind_.unit->speed / 2);
    };
    return mind_.index.AnyWithin(here_ + step, radius * 1.7_fx, 1U << squad_.team, is_in_the_way);
  }

  // The agent that the order names comes before all but one who is at hand.
  std::optional<uint32_t> ChooseNamed() {
    const AgentId named = squad_.order.enemy;
    if (!IsNear(named) || !Accepts(named.index(), mind_.bodies.position[named.index()]))
      return std::nullopt;
    if (Within(mind_.bodies.position[named.index()] - here_, kAtHand)) return named.index();
    return Nearest(kAtHand).value_or(named.index());
  }

  // A member of a squad, at random, among those whom it can hit.
  std::optional<uint32_t> AnyMemberOf(const Squad& enemy, uint32_t tries) {
    constexpr uint32_t kStride = 7919;  // A prime over any squad's size, so it visits every row.
    const uint32_t start = mind_.clock.dice.Roll(mind_.agents.id[mind_.row].raw, kSpreadRoll) >> 8;
    tests_ = 0;
    for (uint32_t i = 0; i < std::min<uint32_t>(tries, enemy.size) && tests_ < kSpreadShotTests;
         ++i) {
      const uint32_t row = enemy.first + (start + i * kStride) % enemy.size;
      if (IsNear(mind_.agents.id[row]) && Reaches(mind_, *shot_, row) &&
          Accepts(row, mind_.bodies.position[row]))
        return row;
    }
    return std::nullopt;
  }

  // Shots spread over the nearest squad, unless someone is close.
  std::optional<uint32_t> ChooseToShoot(Fixed radius, std::optional<uint32_t> last) {
    const std::optional<uint32_t> nearest = Nearest(radius);
    if (!nearest) return last;
    if (Within(mind_.bodies.position[*nearest] - here_, kPointBlank)) return nearest;
    return AnyMemberOf(mind_.squads.squads[mind_.agents.squad[*nearest]], kSpreadTries)
        .value_or(*nearest);
  }

  const Mind& mind_;
  const Squad& squad_;
  const SquadCondition& condition_;
  const SquadPlan& plan_;
  Vec2 here_;
  const Skill* shot_;  // Null if it must fight hand to hand.
  Fixed radius_;
  Fixed keeping_radius_;
  uint32_t covered_ = 0;  // The last enemy whom it could not hit.
  int failures_ = 0;
  int tests_ = 0;
};

Status Keep(const Mind& mind, const TreePort& port, std::optional<uint32_t> row) {
  mind.Write(port, row ? ToValue(mind.agents.id[*row]) : 0);
  return StatusOf(row.has_value());
}

Status FindAlly(Mind& mind, const Node& node, bool wounded, bool searches) {
  const uint32_t team = mind.agents.team[mind.row];
  const Vec2 here = mind.bodies.position[mind.row];
  const Fixed given = mind.Number(node.ports[2]);
  const Fixed radius = given > 0_fx ? Min(given, mind.unit->sight) : mind.unit->range;
  const auto suits = [&](uint32_t row) {
    return row != mind.row &&
           (!wounded || mind.vitals.health[row] <
                            mind.pack.units[mind.agents.unit[row]].health * kWoundedShare);
  };
  const AgentId last = mind.Agent(node.ports[0]);
  const bool keeps = IsTargetable(mind, last) && mind.agents.team[last.index()] == team &&
                     Within(mind.bodies.position[last.index()] - here, radius) &&
                     suits(last.index());
  if ((keeps || !last) && !searches) return StatusOf(keeps);
  const Neighbour* nearest =
      mind.index.Nearest(here, radius, 1U << team, [&](const Neighbour& other) {
        return suits(other.row) && mind.terrain.IsClear(here, other.position);
      });
  return Keep(mind, node.ports[0], nearest != nullptr ? std::optional(nearest->row) : std::nullopt);
}

}  // namespace

// Searching is the dearest thing that a tree does. So an agent keeps its target, and looks for one
// or for a better one only now and then, or at once if it has just lost one or been woken.
Status FindTarget(Mind& mind, const Node& node) {
  const auto kind = static_cast<TargetKind>(node.ports[1].constant);
  const bool searches = mind.woken || mind.Every(mind.Number(node.ports[3]));
  if (kind != TargetKind::kEnemy)
    return FindAlly(mind, node, kind == TargetKind::kWoundedAlly, searches);

  const AgentId last = mind.Agent(node.ports[0]);
  if (!last && !searches) return kFailure;
  EnemySearch search(mind, mind.Number(node.ports[2]));
  const bool keeps = search.IsNear(last);
  if (keeps && !searches) return kSuccess;
  return Keep(mind, node.ports[0],
              search.Choose(keeps ? std::optional(last.index()) : std::nullopt));
}

}  // namespace phalanx
