#include "sim/squads/hunting.h"

#include <utility>

#include "sim/squads/breaching.h"
#include "sim/squads/searching.h"
#include "sim/squads/shooting.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

// Squads with neighbouring numbers are mostly neighbours on the field, so a choice looks only this
// many numbers to either side of the nearest enemy's.
constexpr uint32_t kSquadsConsidered = 128;
// The further walk that is worth it to reach an enemy squad that is not already outnumbered once
// over.
constexpr Fixed kWalkPerOutnumbering = 12_fx;
constexpr Fixed kLongestWalkAside = 40_fx;
constexpr Fixed kLoyalty = 5_fx;  // Metres by which another target must be better.
// The further walk that is worth it to reach a squad that is in sight and stands its ground.
constexpr Fixed kWalkPastRouters = 150_fx;
constexpr Fixed kHorseWalkPastRouters = 30_fx;
constexpr Fixed kWalkPastMemories = 20_fx;
constexpr Fixed kCloseSearch = 24_fx;
constexpr uint32_t kMostSightingsRead = 2048;

uint32_t NearestKnownSquad(const SquadContext& context, const Squad& squad, Vec2 from) {
  const bool fog = context.sightings.has_fog();
  if (const Neighbour* nearest =
          context.NearestSeenEnemy(squad, from, fog ? kCloseSearch : kMaxMapSize * 3 / 2)) {
    return context.agents.squad[nearest->row].index;
  }
  uint32_t best = SquadPlan::kNoTarget;
  int64_t least = INT64_MAX;
  const uint32_t count = fog ? context.squads.squads.rows() : 0;
  const uint32_t stride = count / kMostSightingsRead + 1;
  for (uint32_t other = static_cast<uint32_t>(Mix(context.clock.now.count)) % stride; other < count;
       other += stride) {
    const Sighting sighting = context.SightingOf(squad, other);
    if (!sighting.is_known() || LengthSquared(sighting.centre - from) >= least) continue;
    best = other;
    least = LengthSquared(sighting.centre - from);
  }
  return best;
}

uint16_t ChooseTarget(const SquadContext& context, uint32_t number, Vec2 from) {
  const Column<Squad>& squads = context.squads.squads;
  const Squad& squad = squads[number];
  const uint16_t old = context.plans.plans[number].target;
  const uint32_t seed = NearestKnownSquad(context, squad, from);
  const std::optional<Vec2> nearest = KnownPosition(context, squad, seed, from);
  if (!nearest) return SquadPlan::kNoTarget;

  const WalkGrid grid = context.GridOf(squad);
  const Sighting seen = context.SightingOf(squad, seed);
  const bool spreads = FightsHandToHand(context, number) && !squad.fighting;
  const bool reachable = context.navigation.Connects(grid, from, *nearest);
  if (reachable && !seen.routing && (!spreads || Within(*nearest - from, 12_fx)))
    return static_cast<uint16_t>(seed);

  const Fixed past_routers =
      grid.movement() == MovementClass::kHorse ? kHorseWalkPastRouters : kWalkPastRouters;
  const Fixed furthest = Length(seen.centre - from) + kLongestWalkAside;
  uint32_t best = seed;
  Fixed least = kMaxMapSize * 3;
  const uint32_t reach = reachable ? kSquadsConsidered : kMaxSquads;
  for (uint32_t other = seed - std::min(seed, reach); other < std::min(seed + reach, squads.rows());
       ++other) {
    const Sighting enemy = context.SightingOf(squad, other);
    if (!enemy.is_known() || enemy.count == 0) continue;
    // A stray or a hero is not worth a squad's going out of its way.
    if (reachable && other != seed && !seen.routing &&
        (enemy.count * 8 < squad.alive || !Within(enemy.centre - from, furthest)))
      continue;
    const uint32_t hunters =
        context.scratch.hunters[other] - (other == old && spreads ? squad.alive : 0);
    const Fixed crowding = Fixed::Ratio(std::min(hunters, 8U * enemy.count), enemy.count);
    const Fixed cost = Length(enemy.centre - from) - (other == old ? kLoyalty : 0_fx) +
                       (enemy.routing ? past_routers : 0_fx) +
                       (enemy.in_sight() ? 0_fx : kWalkPastMemories) +
                       (spreads ? Min(crowding * kWalkPerOutnumbering, kLongestWalkAside) : 0_fx);
    if (cost >= least) continue;
    const std::optional<Vec2> member = KnownPosition(context, squad, other, from);
    if (!member || !context.navigation.Connects(grid, from, *member)) continue;
    best = other;
    least = cost;
  }
  return static_cast<uint16_t>(best);
}

void AddHunters(const SquadContext& context, uint32_t number, int32_t sign) {
  const uint16_t target = context.plans.plans[number].target;
  if (target < context.squads.squads.size() && FightsHandToHand(context, number)) {
    context.scratch.hunters[target] +=
        static_cast<uint32_t>(sign * context.squads.squads[number].alive);
  }
}

void SetTarget(const SquadContext& context, uint32_t number, uint16_t target) {
  AddHunters(context, number, -1);
  context.plans.plans[number].target = target;
  AddHunters(context, number, 1);
}

// Where the agent that an order names stands, if it is in sight. The order forgets one who is seen
// to be dead, and a death under the fog changes nothing.
std::optional<Vec2> NamedPosition(const SquadContext& context, Squad& squad) {
  const AgentId enemy = squad.order.enemy;
  if (!enemy || enemy.index() >= context.agents.rows()) return std::nullopt;
  const bool present = context.agents.id[enemy.index()] == enemy &&
                       context.agents.life[enemy.index()] != Life::kAbsent;
  const Vec2 at = context.bodies.position[enemy.index()];
  if (present ? !context.vision.Sees(squad.team, at) : context.sightings.has_fog())
    return std::nullopt;
  if (context.agents.IsAlive(enemy)) return at;
  squad.order.enemy = {};
  return std::nullopt;
}

std::optional<Vec2> TargetPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                   bool reconsider) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  std::optional<Vec2> position = NamedPosition(context, squad);
  if (!position) position = KnownPosition(context, squad, plan.focus, from);
  if (position) {
    SetTarget(context, number, plan.focus);
    return position;
  }
  squad.order.enemy = {};
  plan.focus = SquadPlan::kNoTarget;

  if (context.tactics.squads[number].stance == SquadStance::kHoldFire) return std::nullopt;
  if (!reconsider) position = KnownPosition(context, squad, plan.target, from);
  if (position) return position;
  SetTarget(context, number, ChooseTarget(context, number, from));
  return KnownPosition(context, squad, plan.target, from);
}

}  // namespace

void CountHunters(const SquadContext& context) {
  context.scratch.hunters.assign(context.squads.squads.size(), 0);
  for (uint32_t number = 0; number < context.squads.squads.rows(); ++number)
    AddHunters(context, number, 1);
}

std::optional<Vec2> HuntedPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                   bool reconsider) {
  Squad& squad = context.squads.squads[number];
  SquadPlan& plan = context.plans.plans[number];
  const SquadCondition& condition = context.tactics.squads[number];
  const bool was_searching = std::exchange(plan.searching, false);
  const std::optional<Vec2> position = TargetPosition(context, number, from, reconsider);
  if (position && condition.shoots &&
      !context.navigation.Connects(context.GridOf(squad), from, *position))
    return FindFiringPosition(context, number, from, *position).value_or(*position);
  if (position || condition.stance == SquadStance::kHoldFire) return position;
  const std::optional<Vec2> landmark = NearestEnemyLandmark(context, squad, from);
  if (landmark || !context.sightings.has_fog()) return landmark;
  plan.searching = true;
  return NextPlaceToSearch(context, number, from, was_searching);
}

std::optional<Vec2> KnownPosition(const SquadContext& context, const Squad& observer,
                                  uint32_t other, Vec2 from) {
  if (other >= context.squads.squads.size() || context.squads.squads[other].team == observer.team)
    return std::nullopt;
  std::optional<Vec2> best;
  int64_t least = INT64_MAX;
  for (const uint32_t row : context.squads.squads[other].members()) {
    const Vec2 at = context.bodies.position[row];
    const int64_t distance = LengthSquared(at - from);
    if (distance >= least || !context.agents.IsAlive(row) ||
        !context.vision.Sees(observer.team, at))
      continue;
    best = at;
    least = distance;
  }
  if (best || !context.sightings.has_fog()) return best;
  const Sighting sighting = context.SightingOf(observer, other);
  if (!sighting.is_known()) return std::nullopt;
  return context.terrain.NearestFree(sighting.centre, context.pack.units[observer.unit].radius);
}

std::optional<Vec2> NearestKnownEnemy(const SquadContext& context, const Squad& observer,
                                      Vec2 from) {
  return KnownPosition(context, observer, NearestKnownSquad(context, observer, from), from);
}

bool FightsHandToHand(const SquadContext& context, uint32_t number) {
  return context.pack.units[context.squads.squads[number].unit].skills[0] &&
         !context.tactics.squads[number].shoots;
}

}  // namespace phalanx
