#include "sim/squads/stances.h"

#include "sim/content/arms.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/hunting.h"
#include "sim/squads/route_planning.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kRetaliationSeconds = 5_fx;
constexpr Fixed kOutOfRangeMargin = 12_fx;

bool IsAtPost(const Squad& squad) {
  return squad.order.kind == OrderKind::kStop ||
         (squad.order.kind == OrderKind::kMove && squad.stage == Stage::kArrived);
}

void LeavePost(Squad& squad, SquadPlan& plan, const Order& order, Sortie sortie, Vec2 post) {
  const Angle facing = plan.sortie == Sortie::kNone ? squad.facing : plan.post_facing;
  GivePlannedOrder(squad, plan, order, {}, false);
  plan.sortie = sortie;
  plan.post = post;
  plan.post_facing = facing;
}

void WalkToPost(Squad& squad, SquadPlan& plan, Vec2 post, Angle facing) {
  LeavePost(squad, plan,
            {.point = post,
             .facing = facing,
             .has_point = true,
             .has_facing = true,
             .kind = OrderKind::kMove},
            Sortie::kReturning, post);
  plan.post_facing = facing;
}

// Whether the squad could walk to a point within so many metres.
bool IsWithinWalk(const SquadContext& context, const Squad& squad, Vec2 from, Vec2 to,
                  Fixed metres) {
  const WalkGrid grid = context.GridOf(squad);
  return Within(to - from, metres) &&
         (grid.CanWalk(from, to) ||
          (context.navigation.Connects(grid, from, to) &&
           LengthOf(context.navigation.FindPath(grid, from, to)) <= metres));
}

// Moves the post out of the attacker's range.
bool Withdraw(const SquadContext& context, uint32_t number) {
  Squad& squad = context.squads.squads[number];
  const SquadCondition& condition = context.tactics.squads[number];
  const Skill* shot = RangedSkillOf(
      context.pack, context.pack.units[context.squads.squads[condition.attacker].unit]);
  if (shot == nullptr) return false;
  const Ray away = Split(squad.centre - condition.threat);
  const Fixed distance = Max(shot->range - away.length, 0_fx) + kOutOfRangeMargin +
                         Fixed::FromInt(condition.half_depth);
  WalkToPost(squad, context.plans.plans[number],
             context.terrain.Confine(squad.centre + away.direction * distance),
             AngleOf(-away.direction));
  return true;
}

// The squad to go for, other than an attacker.
uint16_t SortieTargetOf(const SquadContext& context, uint32_t number, Vec2 post) {
  const Squad& squad = context.squads.squads[number];
  const SquadPlan& plan = context.plans.plans[number];
  if (context.tactics.squads[number].stance == SquadStance::kAggressive) {
    const Vec2 from = CentralMemberPosition(context.agents, context.bodies, squad);
    Ref<Squad> cut_off;  // The last that it found no way to.
    const auto is_reachable = [&](const Neighbour& other) {
      if (context.agents.squad[other.row] == cut_off ||
          !context.vision.Sees(squad.team, other.position))
        return false;
      if (context.navigation.Connects(context.GridOf(squad), from, other.position)) return true;
      cut_off = context.agents.squad[other.row];
      return false;
    };
    const Fixed sight = context.pack.units[squad.unit].sight;
    const Neighbour* enemy =
        context.index.Nearest(squad.centre, sight, EnemiesOf(squad.team), is_reachable);
    if (enemy == nullptr && context.tactics.squads[number].shoots)
      enemy = context.NearestSeenEnemy(squad, squad.centre, sight);
    return enemy != nullptr ? context.agents.squad[enemy->row].index : SquadPlan::kNoTarget;
  }
  if (plan.sortie != Sortie::kAttacking) return SquadPlan::kNoTarget;
  const std::optional<Vec2> enemy = KnownPosition(context, squad, plan.focus, squad.centre);
  const TacticsSettings& settings = context.pack.settings[0].tactics;
  const bool is_shooting = context.tactics.squads[number].shoots && squad.fighting;
  return enemy && Within(*enemy - post, is_shooting ? settings.answer_leash : settings.guard_leash)
             ? plan.focus
             : SquadPlan::kNoTarget;
}

}  // namespace

bool ReviewStance(const SquadContext& context, uint32_t number, uint32_t fighting) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  const Unit& unit = context.pack.units[squad.unit];
  if (squad.queued > 0) return false;  // An order of its own would clear its player's queue.
  if (IsAtPost(squad)) plan.sortie = Sortie::kNone;
  if ((!IsAtPost(squad) && plan.sortie == Sortie::kNone) || !unit.tree || !unit.skills[0] ||
      unit.speed == 0_fx || (context.agents.status[squad.first] & status::kSteered) != 0)
    return false;

  const Vec2 post = plan.sortie == Sortie::kNone ? context.terrain.Confine(squad.goal) : plan.post;
  const bool holds_fire = condition.stance == SquadStance::kHoldFire;
  const bool replies = condition.shoots && (fighting * 2 > squad.alive || condition.in_melee) &&
                       plan.sortie == Sortie::kNone;
  uint16_t target = SquadPlan::kNoTarget;
  if (!holds_fire && !replies && condition.WasAttackedWithin(kRetaliationSeconds, context.clock) &&
      context.SightingOf(squad, condition.attacker).is_known()) {
    const Fixed leash = condition.stance == SquadStance::kAggressive
                            ? kLongestRoute
                            : context.pack.settings[0].tactics.answer_leash;
    const Vec2 from = plan.sortie == Sortie::kNone ? RouteOrigin(context, squad, post) : post;
    if (IsWithinWalk(context, squad, from, condition.threat, leash)) {
      target = condition.attacker;
    } else if (plan.sortie == Sortie::kNone && condition.under_fire && !condition.in_melee &&
               leash > 0_fx) {
      return Withdraw(context, number);
    }
  }
  if (!holds_fire && !replies && target == SquadPlan::kNoTarget)
    target = SortieTargetOf(context, number, post);

  const bool attacking = plan.sortie == Sortie::kAttacking;
  if (target == SquadPlan::kNoTarget) {
    if (attacking) WalkToPost(squad, plan, post, plan.post_facing);
    return attacking;
  }
  if (!attacking) LeavePost(squad, plan, {.kind = OrderKind::kAttack}, Sortie::kAttacking, post);
  plan.focus = target;
  return !attacking;
}

}  // namespace phalanx
