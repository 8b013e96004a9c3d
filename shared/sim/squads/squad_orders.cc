#include "sim/squads/squad_orders.h"

#include <utility>

#include "sim/agents/tree_memory.h"
#include "sim/core/system.h"
#include "sim/squads/breaching.h"
#include "sim/squads/closing.h"
#include "sim/squads/flight.h"
#include "sim/squads/ground_changes.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/heaps.h"
#include "sim/squads/hunting.h"
#include "sim/squads/place_matching.h"
#include "sim/squads/reserves.h"
#include "sim/squads/route_planning.h"
#include "sim/squads/shooting.h"
#include "sim/squads/squad_progress.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/squads/stances.h"
#include "sim/squads/traffic.h"
#include "sim/structures/structures.h"

namespace phalanx {
namespace {

// For a hunter's target, and for a marching squad's places.
constexpr Fixed kReconsiderPeriod = 2_fx;
constexpr Fixed kFlightPeriod = 1.5_fx;
constexpr Fixed kReroutePeriod = 4_fx;  // For a squad that is held up.
// A squad that is about there, and has got no closer for this long, has arrived.
constexpr Fixed kArrivalPatience = 1.5_fx;
constexpr Fixed kWaypointRadius = 3_fx;
constexpr Fixed kChargeDistance = 30_fx;
constexpr uint8_t kHeldUpTenths = 10;

class SquadOrders : private SquadContext {
 public:
  SquadOrders(const SquadContext& context, const Intents& intents, Agents& mutable_agents,
              TreeMemory& memory)
      : SquadContext(context),
        intents_(intents),
        mutable_agents_(mutable_agents),
        woken_(memory.woken) {}

  void Run() {
    // Work that a tick does beyond its budget is owed by the next.
    const uint32_t budget = kPlanningWorkPerSecond / static_cast<uint32_t>(clock.rate.per_second);
    uint32_t& debt = squads.route_backlog[0];
    navigation.work = std::min(debt, kPlanningWorkPerSecond);
    // The scenario's own orders all start at once, so that no team starts first.
    limit_ = clock.now.count <= 1 ? UINT32_MAX : budget;
    FollowGates(pack, terrain, squads, plans);
    CountHunters(*this);

    const uint32_t count = squads.squads.rows();
    // The first to be served changes, so that no team always has to wait.
    const uint32_t first =
        count == 0 || clock.now.count <= 1 ? 0 : clock.TurnOf(clock.now.count * 7919) % count;
    for (uint32_t i = 0; i < count; ++i) {
      const uint32_t number = first + i < count ? first + i : first + i - count;
      Squad& squad = squads.squads[number];
      const bool review = clock.Every(kReviewPeriod, clock.TurnOf(number));
      if (review) PrefetchMembers(squad);
      if (squad.alive == 0) {
        if (review) Retire(squad, plans.plans[number]);
      } else if (squad.routing) {
        if (squad.stage == Stage::kWaiting || (review && IsDue(kFlightPeriod, number)))
          PlanFlight(*this, number);
      } else if (squad.stage == Stage::kWaiting) {
        if (HasBudget()) SetOff(squad, plans.plans[number], number);
      } else if (review) {
        Review(squad, plans.plans[number], number);
      }
    }
    debt = clock.now.count <= 1 ? 0 : navigation.work - std::min(navigation.work, budget);
  }

 private:
  void PrefetchMembers(const Squad& squad) const {
    constexpr uint32_t kRowsInLine = 6;  // Of the widest of these columns.
    for (uint32_t row = squad.first; row < squad.members().last; row += kRowsInLine)
      Prefetch(plans.members[row], bodies.position[row], squads.place[row], intents_.stance[row]);
  }

  bool HasBudget() const { return navigation.work < limit_; }
  bool IsDue(Fixed period, uint32_t number) const {
    const auto review = static_cast<uint32_t>(clock.rate.Period(kReviewPeriod));
    return (clock.now.count + clock.TurnOf(number)) / review %
               static_cast<uint32_t>((period / kReviewPeriod).Whole()) ==
           0;
  }

  // Whether it goes on from its goal without stopping.
  bool PassesThrough(const Squad& squad, const SquadPlan& plan) const {
    return Hunts(squad) || plan.order.manoeuvre == Manoeuvre::kPatrol ||
           (squad.queued > 0 &&
            (squad.queue[0].has_point || squad.queue[0].kind == OrderKind::kAttack)) ||
           HuntsOn(squad, plan);
  }

  // Whether an attack on a point turns into a hunt there. One that is kept from its point waits for
  // a way to open, unless it can reach the enemy as things are.
  bool HuntsOn(const Squad& squad, const SquadPlan& plan) const {
    if (squad.order.kind != OrderKind::kAttack) return false;
    const std::optional<Vec2> enemy = NearestKnownEnemy(*this, squad, squad.centre);
    if (!enemy) return !plan.cut_short && NearestEnemyLandmark(*this, squad, squad.centre);
    return !plan.cut_short || navigation.Connects(GridOf(squad), squad.goal, *enemy);
  }

  void Retire(Squad& squad, SquadPlan& plan) {
    plan.claims_ground = false;
    plan.reserve_rank = 0;
    plan.target = SquadPlan::kNoTarget;
    plan.breach = SquadPlan::kNoBreach;
    plans.SetRoute(plan, {});
    Disband(mutable_agents_, squad);
  }

  void SetOff(Squad& squad, SquadPlan& plan, uint32_t number) {
    const bool rerouting = std::exchange(plan.rerouting, false);
    const bool reshaping = std::exchange(squad.reshaping, false);
    plan.reserve_rank = 0;
    plan.side_step = 0;
    navigation.work += 100U + 2U * squad.size;
    for (const uint32_t row : squad.members()) {
      if (rerouting) break;
      woken_[row] = agents.IsAlive(row) ? 1 : 0;
      plans.members[row] = {};
    }
    if (plan.order.width != 0) {
      squad.width = std::exchange(plan.order.width, 0);
      if (squad.formation != Formation::kLoose) squad.formation = Formation::kLine;
    }

    if (squad.order.enemy && squad.order.enemy.index() < agents.rows() && !rerouting)
      plan.focus = agents.squad[squad.order.enemy.index()].index;
    if (tactics.squads[number].shoots) tactics.squads[number].in_range = false;
    ReviewRange(squad, number);
    std::optional<Vec2> point;
    if (Hunts(squad))
      point = HuntedPosition(*this, number, RouteOrigin(*this, squad, squad.centre), true);
    if (Travels(squad) && squad.order.has_point) point = squad.order.point;
    if (!Travels(squad) && reshaping && std::exchange(plan.order.has_rally, false))
      point = plan.order.rally;
    plan.spreading = !point && !reshaping && IsHeaped(*this, squad);
    if (!point) plan.breach = SquadPlan::kNoBreach;
    if (!point && !reshaping) return Stand(squad, plan);

    const Vec2 from = RouteOrigin(*this, squad, point.value_or(squad.centre));
    const std::optional<BreachStand> stand =
        point ? PlanBreach(*this, number, from, *point) : std::nullopt;
    squad.goal = stand ? navigation.NearestReachable(GridOf(squad), from, stand->at)
                       : ReachableGoal(*this, number, from, point.value_or(from));
    plan.cut_short |= stand.has_value();
    squad.stage = Stage::kMarching;
    squad.best_gap = kLongestRoute * 2;
    squad.due = clock.After(kArrivalPatience);
    if (stand) {
      squad.facing = stand->facing;
    } else if (plan.order.manoeuvre == Manoeuvre::kFallBack) {
      FaceTheEnemy(squad);
    } else if (squad.order.has_facing && !plan.diverted) {
      squad.facing = squad.order.facing;
    } else {
      FaceTheGoal(squad);
    }
    plans.SetRoute(plan, {});
    PlanPlaces(*this, number,
               !point || (plan.breach == SquadPlan::kNoBreach && !PassesThrough(squad, plan)));
    PlanRoute(*this, number, from);
  }

  void Stand(Squad& squad, SquadPlan& plan) {
    StandFast(agents, bodies, squads.place, squad);
    plans.SetRoute(plan, {});
    squad.direct = true;
    plan.cut_short = false;
    plan.reserve_rank = 0;
    plan.claims_ground = !squad.is_hero;
    plan.extent = {};
    for (const uint32_t row : squad.members()) {
      const Vec2 place = squads.place[row].offset();
      if (agents.IsAlive(row))
        plan.extent = Clamp(Abs(place.x) + Abs(place.y), plan.extent, 4000_fx);
    }
  }

  // Turns to its goal, unless that is near or nearly ahead: wheeling a formation takes time.
  static bool FaceTheGoal(Squad& squad) {
    const Vec2 way = squad.goal - squad.centre;
    if (Within(way, 12_fx) ||
        std::abs(TurnBetween(squad.facing, AngleOf(way))) <= Angle::kTurn / 12)
      return false;
    squad.facing = AngleOf(way);
    return true;
  }

  const Neighbour* NearestEnemy(const Squad& squad, Fixed radius) const {
    return NearestSeenEnemy(squad, squad.centre, radius);
  }

  // With no enemy in sight, it faces the way that it came.
  void FaceTheEnemy(Squad& squad) const {
    const Neighbour* enemy = NearestEnemy(squad, pack.units[squad.unit].sight);
    const Vec2 way = enemy != nullptr ? enemy->position - squad.centre : squad.centre - squad.goal;
    if (std::abs(TurnBetween(squad.facing, AngleOf(way))) > Angle::kTurn / 8)
      squad.facing = AngleOf(way);
  }

  // Shooters who have come in range all look for a target at once, and so stop in their ranks.
  void ReviewRange(const Squad& squad, uint32_t number) {
    SquadCondition& condition = tactics.squads[number];
    if (!condition.shoots) return;
    const bool was_in_range = condition.in_range;
    condition.in_range = HasComeInRange(*this, number);
    if (was_in_range || !condition.in_range) return;
    for (const uint32_t row : squad.members()) woken_[row] = agents.IsAlive(row) ? 1 : 0;
  }

  void Review(Squad& squad, SquadPlan& plan, uint32_t number) {
    uint32_t fighting = 0;
    uint32_t held_up = 0;
    for (const uint32_t row : squad.members()) {
      fighting +=
          intents_.stance[row] == Stance::kFighting || intents_.stance[row] == Stance::kShooting
              ? 1
              : 0;
      held_up += plans.members[row].stalled >= kHeldUpTenths ? 1 : 0;
    }
    squad.fighting = fighting > 0;
    plan.meets_oncoming = (plan.meets_oncoming || held_up * 3 > squad.alive) && !squad.fighting &&
                          MeetsOncomingFriends(*this, intents_, number);
    plan.held_up = static_cast<uint16_t>(held_up);
    ReviewRange(squad, number);
    if (ReviewStance(*this, number, fighting)) return;
    if (ReviewDiversion(*this, number)) return Reroute(squad, plan);

    const bool attacking = squad.order.kind == OrderKind::kAttack;
    if (attacking && plan.order.pace != 0_fx && NearestEnemy(squad, kChargeDistance) != nullptr)
      plan.order.pace = {};
    if (attacking && squad.stage == Stage::kMarching) ReviewFront(*this, intents_.stance, number);
    if (plan.reserve_rank > 0) plan.held_up = squad.alive;

    if (plan.spreading) {
      plan.spreading = !squad.fighting && !HasSpreadOut(*this, squad);
      Stand(squad, plan);
    }
    if (Hunts(squad) && squad.queued > 0 && !squad.order.enemy && !plan.diverted)
      return TakeNextPlannedOrder(squad, plan);
    if (plan.breach != SquadPlan::kNoBreach) {
      PressBreach(squad, plan, number);
    } else if (Hunts(squad)) {
      if (plan.stations > 0) FollowCorridor(squad, plan, number);
      Hunt(squad, plan, number);
    } else if (squad.stage == Stage::kMarching) {
      March(squad, plan, number);
    } else if (squad.queued > 0) {
      TakeNextPlannedOrder(squad, plan);
    } else if (HuntsOn(squad, plan)) {
      GivePlannedOrder(squad, plan, {.kind = OrderKind::kAttack}, {}, false);
    } else if (plan.stations > 0) {
      FollowCorridor(squad, plan, number);
    }
  }

  // A squad that is breaking a structure never arrives. Now and then it weighs its choice again.
  void PressBreach(Squad& squad, SquadPlan& plan, uint32_t number) {
    FollowCorridor(squad, plan, number);
    if (!IsDue(kReroutePeriod, number) || !HasBudget()) return;
    const Vec2 from = RouteOrigin(*this, squad, squad.goal);
    const std::optional<Vec2> point =
        Hunts(squad) ? HuntedPosition(*this, number, from, true) : squad.order.point;
    const uint32_t in_hand = plan.breach;
    if (point) PlanBreach(*this, number, from, *point);
    if (!point || plan.breach != in_hand) return Reroute(squad, plan);
    if (squad.direct) RematchPlaces(*this, number);
  }

  // A squad that is held up at a gap may do better to make another.
  bool TurnsToBreach(Squad& squad, SquadPlan& plan, uint32_t number) {
    if (!structures.HasEnemiesOf(squad.team) || plan.breach != SquadPlan::kNoBreach ||
        StraddlesGap(*this, number))
      return false;
    PlanBreach(*this, number, RouteOrigin(*this, squad, squad.goal),
               Hunts(squad) ? squad.goal : squad.order.point);
    return plan.breach != SquadPlan::kNoBreach;
  }

  // Measures the squad's progress, drops its corridor once all are through, and looks for another
  // way while it is held up and is all on one side of the gap.
  SquadProgress FollowCorridor(Squad& squad, SquadPlan& plan, uint32_t number) {
    const SquadProgress progress = MeasureProgress(*this, number);
    if (plan.stations == 0) return progress;

    if (progress.on_last_leg > 0 && (progress.in_corridor == 0 || IsDue(1_fx, number)))
      RematchPlaces(*this, number);
    if (progress.in_corridor == 0) {
      plans.SetRoute(plan, {});
      squad.direct = true;
    } else if (plan.held_up * 3 > squad.alive && !squad.fighting &&
               squad.stage == Stage::kMarching && progress.on_last_leg == 0 &&
               clock.now - plan.planned >= clock.rate.Ticks(kReroutePeriod) && HasBudget() &&
               (!StraddlesGap(*this, number) || IsStoppedByEnemy(*this, number))) {
      if (TurnsToBreach(squad, plan, number)) {
        Reroute(squad, plan);
      } else {
        PlanRoute(*this, number, BackFromGap(*this, number, RouteOrigin(*this, squad, squad.goal)));
      }
    } else if (plan.held_up == 0 && progress.on_last_leg == 0 &&
               plan.speed * 4 > pack.units[squad.unit].speed * 3 && IsDue(kReroutePeriod, number)) {
      RematchLanes(*this, number);
    }
    return progress;
  }

  void Hunt(Squad& squad, SquadPlan& plan, uint32_t number) {
    const Vec2 from = RouteOrigin(*this, squad, squad.goal);
    const bool reconsider = IsDue(kReconsiderPeriod, number);
    const std::optional<Vec2> enemy = HuntedPosition(*this, number, from, reconsider);
    if (!enemy) {
      if (squad.stage == Stage::kMarching) Stand(squad, plan);
      return;
    }
    if (squad.stage != Stage::kMarching) return Reroute(squad, plan);
    if (terrain.is_featureless()) {
      squad.goal = *enemy;
    } else {
      // The old route serves until the enemy is well off its end.
      const WalkGrid grid = GridOf(squad);
      const bool near_its_end = Within(*enemy - squad.goal, Length(*enemy - from) / 4 + 2_fx) &&
                                grid.CanWalk(squad.goal, *enemy);
      const bool straight =
          squad.direct && grid.CanWalk(from, *enemy) && Within(*enemy - from, 40_fx);
      if (straight || (near_its_end && (!squad.direct || grid.CanWalk(from, *enemy)))) {
        squad.goal = *enemy;
      } else if (HasBudget() &&
                 (reconsider || clock.now - plan.planned > clock.rate.Ticks(kReconsiderPeriod)) &&
                 !StraddlesGap(*this, number)) {
        if (const std::optional<BreachStand> stand = PlanBreach(*this, number, from, *enemy)) {
          if (plan.breach != SquadPlan::kNoBreach || !Within(stand->at - squad.goal, 8_fx))
            Reroute(squad, plan);
          return;
        }
        const Vec2 goal = ReachableGoal(*this, number, from, *enemy);
        if (plan.cut_short && Within(goal - squad.goal, 4_fx)) return;
        squad.goal = goal;
        PlanRoute(*this, number, from);
      }
    }
    const bool in_melee = tactics.squads[number].in_melee;
    bool reforms =
        !squad.fighting && plan.held_up * 3 <= squad.alive && (FaceTheGoal(squad) || reconsider);
    if (squad.goal == *enemy && CloseAsALine(*this, number, from, *enemy))
      reforms |= in_melee && reconsider;
    if (reforms) PlanPlaces(*this, number, false);
  }

  void March(Squad& squad, SquadPlan& plan, uint32_t number) {
    const SquadProgress progress = FollowCorridor(squad, plan, number);
    if (squad.direct && !squad.fighting && progress.worst_gap > 1_fx && IsDue(1_fx, number) &&
        (progress.mean_gap < plan.extent || IsDue(kReconsiderPeriod, number))) {
      RematchPlaces(*this, number);
    }
    const bool about_there = progress.mean_gap < plan.extent * 2 + 8_fx;
    if (squad.fighting || plan.reserve_rank > 0 || !about_there ||
        progress.mean_gap < squad.best_gap - 0.3_fx) {
      squad.best_gap = progress.mean_gap;
      squad.due = clock.After(kArrivalPatience);
    }
    if (!about_there) return;
    const bool goes_on = squad.queued > 0 || PassesThrough(squad, plan);
    // A patrol turns back, so it first lets its tail through any gap.
    const bool may_turn = plan.order.manoeuvre != Manoeuvre::kPatrol || progress.in_corridor == 0;
    const Fixed left =
        Min(progress.mean_gap, squad.direct ? Length(squad.goal - squad.anchor) : kLongestRoute);
    const bool there = goes_on ? may_turn && left < kWaypointRadius : progress.worst_gap < 0.3_fx;
    const bool stuck = clock.now >= squad.due &&
                       (goes_on ? may_turn && progress.on_last_leg > 0 : progress.in_corridor == 0);
    if (!there && !stuck) return;

    squad.stage = Stage::kArrived;
    if (squad.queued > 0) {
      TakeNextPlannedOrder(squad, plan);
    } else if (plan.order.manoeuvre == Manoeuvre::kPatrol) {
      std::swap(squad.order.point, plan.order.home);
      squad.order.facing = AngleOf(squad.order.point - plan.order.home);
      plan.order.has_rally = false;
      squad.stage = Stage::kWaiting;
    } else if (HuntsOn(squad, plan)) {
      GivePlannedOrder(squad, plan, {.kind = OrderKind::kAttack}, {}, false);
    }
  }

  const Intents& intents_;
  Agents& mutable_agents_;
  Column<uint8_t>& woken_;
  uint32_t limit_ = 0;
};

void FollowOrders(const Pack& pack, const Rules& rules, const Machine& machine,
                  const Terrain& terrain, const Vision& vision, const SpatialIndex& index,
                  const Bodies& bodies, const Intents& intents, Clock clock, Agents& agents,
                  TreeMemory& memory, Navigation& navigation, Squads& squads, SquadPlans& plans,
                  PlanningScratch& scratch, Sightings& sightings, SquadTactics& tactics,
                  const Structures& structures) {
  const SquadContext context{pack,  terrain, index,  agents,    bodies,  clock, navigation, squads,
                             plans, scratch, vision, sightings, tactics, rules, structures};
  SquadOrders(context, intents, agents, memory).Run();
  MatchPlaces(context, machine);
}

}  // namespace

const SystemFunction kFollowOrders = SystemFunction::Of<&FollowOrders>();

}  // namespace phalanx
