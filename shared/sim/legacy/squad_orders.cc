// Carries squads through their orders: setting off, hunting, arriving and taking up the next.

#include "sim/legacy/squad_orders.h"

#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/tree_memory.h"
#include "sim/core/registry.h"
#include "sim/legacy/formation.h"
#include "sim/legacy/morale.h"
#include "sim/legacy/routes.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx::legacy {
namespace {

// The budget for flow fields. It is counted in routes and not in time, as it decides the tick on
// which a squad sets off.
constexpr int32_t kRoutesPerSecond = 210;
constexpr Fixed kDressPeriod = 2_fx;
// A squad that is about there, and has got no closer for this long, has arrived.
constexpr Fixed kPatience = 1.5_fx;
constexpr Fixed kAboutThere = 2_fx;

class SquadOrders {
 public:
  SquadOrders(State& state, Clock clock)
      : clock_(clock),
        terrain_(state.Get<Terrain>()),
        routes_(state.Get<Routes>()),
        index_(state.Get<SpatialIndex>()),
        bodies_(state.Get<Bodies>()),
        stances_(state.Get<Intents>().stance),
        agents_(state.Get<Agents>()),
        woken_(state.Get<TreeMemory>().woken),
        squads_(state.Get<Squads>()),
        reforms_(state.Get<ReformQueue>()),
        backlog_(squads_.route_backlog[0]),
        routes_per_tick_((kRoutesPerSecond - 1) / clock.rate.per_second + 1) {}

  void Run() {
    reforms_.squads.clear();
    backlog_ -= std::min(backlog_, routes_per_tick_);
    for (uint32_t number = 0; number < squads_.squads.rows(); ++number) {
      Squad& squad = squads_.squads[number];
      const bool review = clock_.Every(kReviewPeriod, clock_.TurnOf(number));
      if (squad.stage != Stage::kWaiting && !review) continue;
      if (squad.alive == 0) {
        if (review) Disband(agents_, squad);
      } else if (squad.stage == Stage::kWaiting) {
        if (squad.due == Tick::Never()) squad.due = BookRoute(squad);
        if (squad.due <= clock_.now) SetOff(squad, number);
      } else {
        Review(squad, number);
      }
    }
  }

 private:
  // The scenario's own orders all start at once, so that no team starts first.
  Tick BookRoute(const Squad& squad) {
    if (terrain_.is_open() || !Travels(squad) || clock_.now.count <= 1) return clock_.now;
    return clock_.now + backlog_++ / routes_per_tick_;
  }

  Vec2 CentralPosition(const Squad& squad) const {
    return terrain_.is_open() ? squad.centre : CentralMemberPosition(agents_, bodies_, squad);
  }

  // Where the enemy that a squad is after stands: the one it was sent for, or the nearest that it
  // can reach, or failing that the nearest.
  std::optional<Vec2> TargetPosition(Squad& squad, Vec2 from) const {
    if (agents_.IsAlive(squad.order.enemy)) return bodies_.position[squad.order.enemy.index()];
    squad.order.enemy = {};
    const Neighbour* nearest = index_.Nearest(from, kMaxMapSize * 3 / 2, EnemiesOf(squad.team),
                                              [](const Neighbour& /*other*/) { return true; });
    if (nearest == nullptr) return std::nullopt;
    Vec2 best = nearest->position;
    if (routes_.Connects(terrain_, from, best)) return best;
    int64_t least = INT64_MAX;
    for (const Squad& other : squads_.squads) {
      if (other.team == squad.team || LengthSquared(other.centre - from) >= least) continue;
      for (const uint32_t row : other.members()) {
        if (!agents_.IsAlive(row) || !routes_.Connects(terrain_, from, bodies_.position[row]))
          continue;
        best = bodies_.position[row];
        least = LengthSquared(other.centre - from);
        break;
      }
    }
    return best;
  }

  void HeadFor(Squad& squad, Vec2 from, Vec2 point) const {
    squad.goal = routes_.NearestReachable(terrain_, from, point);
    squad.stage = Stage::kMarching;
    squad.direct = terrain_.IsClear(from, squad.goal);
    squad.best_gap = kMaxMapSize * 3;
    squad.due = clock_.After(kPatience);
  }

  void SetOff(Squad& squad, uint32_t number) {
    for (const uint32_t row : squad.members()) woken_[row] = agents_.IsAlive(row) ? 1 : 0;
    const Vec2 from = CentralPosition(squad);
    const bool reshaping = std::exchange(squad.reshaping, false);
    std::optional<Vec2> point;
    if (Hunts(squad)) point = TargetPosition(squad, from);
    if (Travels(squad) && squad.order.has_point) point = squad.order.point;
    if (!point && !reshaping) return StandFast(agents_, bodies_, squads_.place, squad);

    HeadFor(squad, from, point.value_or(from));
    if (squad.order.has_facing) {
      squad.facing = squad.order.facing;
    } else {
      Face(squad, Hunts(squad) ? 12_fx : 2_fx);
    }
    reforms_.squads.push_back(number);
  }

  // Turns to its goal, unless that is near or nearly ahead: wheeling a formation takes time.
  static bool Face(Squad& squad, Fixed least_distance) {
    const Vec2 way = squad.goal - squad.centre;
    const int32_t least_turn = Hunts(squad) ? Angle::kTurn / 12 : 0;
    if (Within(way, least_distance) ||
        std::abs(TurnBetween(squad.facing, AngleOf(way))) <= least_turn) {
      return false;
    }
    squad.facing = AngleOf(way);
    return true;
  }

  void Review(Squad& squad, uint32_t number) {
    squad.fighting = false;
    for (const uint32_t row : squad.members()) squad.fighting |= stances_[row] == Stance::kFighting;
    if (RecoverMorale(index_, squad)) return;
    bool dress = squad.stage == Stage::kMarching && !squad.fighting &&
                 (Hunts(squad) || !Within(squad.goal - squad.anchor, 1_fx)) &&
                 clock_.Every(kDressPeriod, clock_.TurnOf(number));

    if (Hunts(squad) && squad.queued > 0 && !agents_.IsAlive(squad.order.enemy))
      return TakeNextOrder(squad);
    if (Hunts(squad)) {
      dress |= Hunt(squad);
    } else if (squad.stage == Stage::kMarching) {
      squad.direct = terrain_.IsClear(CentralPosition(squad), squad.goal);
      if (HasArrived(squad)) return Arrive(squad);
    } else if (squad.queued > 0) {
      TakeNextOrder(squad);
    }
    if (dress) reforms_.squads.push_back(number);
  }

  // Returns whether the squad has turned.
  bool Hunt(Squad& squad) {
    const Vec2 from = CentralPosition(squad);
    const std::optional<Vec2> target = TargetPosition(squad, from);
    if (!target) {
      if (squad.stage == Stage::kMarching) StandFast(agents_, bodies_, squads_.place, squad);
      return false;
    }
    squad.direct = terrain_.IsClear(from, squad.goal);
    if (!terrain_.is_open() && squad.stage == Stage::kMarching) {
      // A new goal is a new flow field, so the old one serves until it is well off.
      const Fixed tolerance = Length(*target - from) / 4 + 1_fx;
      if (Within(*target - squad.goal, tolerance) || backlog_ >= routes_per_tick_) return false;
      ++backlog_;
    }
    HeadFor(squad, from, *target);
    return !squad.fighting && Face(squad, 12_fx);
  }

  // The furthest that a member is meant to be from the formation's origin, and some more.
  Fixed Extent(const Squad& squad) const {
    int64_t furthest = 0;
    for (const uint32_t row : squad.members()) {
      if (agents_.IsAlive(row))
        furthest = std::max(furthest, LengthSquared(squads_.place[row].offset()));
    }
    return Fixed::FromRaw(Sqrt(furthest)) + 4_fx;
  }

  bool HasArrived(Squad& squad) const {
    const Fixed extent = Extent(squad);
    if (squad.fighting || !squad.direct || !Within(squad.anchor - squad.goal, extent * 2)) {
      squad.due = clock_.After(kPatience);
      return false;
    }
    const Vec2 ahead = Direction(squad.facing);
    int64_t total = 0;
    Fixed worst;
    for (const uint32_t row : squad.members()) {
      if (!agents_.IsAlive(row)) continue;
      const Fixed gap =
          Length(squad.goal + ToWorld(squads_.place[row].offset(), ahead) - bodies_.position[row]);
      total += gap.raw;
      worst = Max(worst, gap);
    }
    const Fixed mean = Fixed::FromRaw(total / squad.alive);
    if (mean < squad.best_gap - 0.3_fx) {
      squad.best_gap = mean;
      squad.due = clock_.After(kPatience);
    }
    // With more to do it does not wait to dress its ranks.
    const bool goes_on = squad.queued > 0 || squad.order.kind == OrderKind::kAttack;
    return worst < 0.3_fx || clock_.now >= squad.due || (goes_on && mean < 3_fx);
  }

  // Those who are about there take the spots that they stand on as their places, and so come to
  // rest at once. Stragglers keep coming.
  void Arrive(Squad& squad) const {
    squad.stage = Stage::kArrived;
    // In a squad that is all but formed, the last few would have to thread through its ranks.
    const Fixed near = squad.best_gap < 1_fx ? kAboutThere * 4 : kAboutThere;
    const Vec2 ahead = Direction(squad.facing);
    for (const uint32_t row : squad.members()) {
      const Vec2 spot = ToLocal(bodies_.position[row] - squad.goal, ahead);
      FormationPlace& place = squads_.place[row];
      if (agents_.IsAlive(row) && Within(spot - place.offset(), near))
        place = FormationPlace::From(spot);
    }
    if (squad.queued > 0) {
      TakeNextOrder(squad);
    } else if (squad.order.kind == OrderKind::kAttack) {
      GiveOrder(squad, {.kind = OrderKind::kAttack}, false);
    }
  }

  Clock clock_;
  const Terrain& terrain_;
  const Routes& routes_;
  const SpatialIndex& index_;
  const Bodies& bodies_;
  const Column<Stance>& stances_;
  Agents& agents_;
  Column<uint8_t>& woken_;
  Squads& squads_;
  ReformQueue& reforms_;
  uint32_t& backlog_;
  uint32_t routes_per_tick_;
};

// It takes the whole State, as it did when its behaviour was frozen.
void FollowOrders(State& state, Clock clock, const Terrain& terrain, Routes& routes) {
  routes.Update(terrain);
  SquadOrders(state, clock).Run();
}

void ReformSquads(const Machine& machine, const ReformQueue& reforms, const Agents& agents,
                  const Bodies& bodies, Squads& squads) {
  machine.ForEach(static_cast<uint32_t>(reforms.squads.size()), [&](uint32_t piece) {
    Squad& squad = squads.squads[reforms.squads[piece]];
    AssignFormationPlaces(agents, bodies, squad, squads.place);
    MeasureSquad(agents, bodies, squads.place, squad);
  });
}

}  // namespace

const SystemFunction kFollowOrders = SystemFunction::Of<&FollowOrders>();
const SystemFunction kReformSquads = SystemFunction::Of<&ReformSquads>();

}  // namespace phalanx::legacy
