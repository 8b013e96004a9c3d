#include "sim/squads/hunting.h"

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

std::optional<Vec2> NearestMember(const SquadContext& context, const Squad& squad, Vec2 from) {
  std::optional<Vec2> best;
  int64_t least = INT64_MAX;
  for (const uint32_t row : squad.members()) {
    const int64_t distance = LengthSquared(context.bodies.position[row] - from);
    if (distance >= least || !context.agents.IsAlive(row)) continue;
    best = context.bodies.position[row];
    least = distance;
  }
  return best;
}

uint16_t ChooseTarget(const SquadContext& context, uint32_t number, Vec2 from) {
  const Column<Squad>& squads = context.squads.squads;
  const Squad& squad = squads[number];
  const uint16_t old = context.plans.plans[number].target;
  const Neighbour* nearest = context.index.Nearest(from, kMaxMapSize * 3 / 2, EnemiesOf(squad.team),
                                                   [](const Neighbour& /*other*/) { return true; });
  if (nearest == nullptr) return SquadPlan::kNoTarget;

  const WalkGrid grid = context.GridOf(squad);
  const uint32_t seed = context.agents.squad[nearest->row].index;
  const bool spreads = FightsHandToHand(context.pack, squad) && !squad.fighting;
  const bool reachable = context.navigation.Connects(grid, from, nearest->position);
  if (reachable && (!spreads || Within(nearest->position - from, 12_fx)))
    return static_cast<uint16_t>(seed);

  uint32_t best = seed;
  Fixed least = kMaxMapSize * 3;
  const uint32_t reach = reachable ? kSquadsConsidered : kMaxSquads;
  const Fixed seed_distance = Length(squads[seed].centre - from);
  for (uint32_t other = seed - std::min(seed, reach); other < std::min(seed + reach, squads.rows());
       ++other) {
    const Squad& enemy = squads[other];
    if (enemy.team == squad.team || enemy.alive == 0) continue;
    // A stray or a hero is not worth a squad's going out of its way.
    if (reachable && other != seed &&
        (enemy.alive * 8 < squad.alive ||
         !Within(enemy.centre - from, seed_distance + kLongestWalkAside)))
      continue;
    const uint32_t hunters =
        context.scratch.hunters[other] - (other == old && spreads ? squad.alive : 0);
    const Fixed crowding = Fixed::Ratio(std::min(hunters, 8U * enemy.alive), enemy.alive);
    const Fixed cost = Length(enemy.centre - from) - (other == old ? kLoyalty : 0_fx) +
                       (spreads ? Min(crowding * kWalkPerOutnumbering, kLongestWalkAside) : 0_fx);
    if (cost >= least) continue;
    const std::optional<Vec2> member = NearestMember(context, enemy, from);
    if (!member || !context.navigation.Connects(grid, from, *member)) continue;
    best = other;
    least = cost;
  }
  return static_cast<uint16_t>(best);
}

void AddHunters(const SquadContext& context, uint32_t number, int32_t sign) {
  const Squad& squad = context.squads.squads[number];
  const uint16_t target = context.plans.plans[number].target;
  if (target < context.squads.squads.size() && FightsHandToHand(context.pack, squad))
    context.scratch.hunters[target] += static_cast<uint32_t>(sign * squad.alive);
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
  if (context.agents.IsAlive(squad.order.enemy))
    return context.bodies.position[squad.order.enemy.index()];
  squad.order.enemy = {};

  uint16_t& target = context.plans.plans[number].target;
  const auto position = [&]() -> std::optional<Vec2> {
    if (target >= context.squads.squads.size() || context.squads.squads[target].team == squad.team)
      return std::nullopt;
    return NearestMember(context, context.squads.squads[target], from);
  };
  if (const std::optional<Vec2> kept = reconsider ? std::nullopt : position()) return kept;
  const uint16_t chosen = ChooseTarget(context, number, from);
  AddHunters(context, number, -1);
  target = chosen;
  AddHunters(context, number, 1);
  return position();
}

bool FightsHandToHand(const Pack& pack, const Squad& squad) {
  const Ref<Skill> skill = pack.units[squad.unit].skills[0];
  return skill && pack.skills[skill].range < 5_fx;
}

}  // namespace phalanx
