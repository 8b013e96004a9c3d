#include "sim/squads/split_and_merge.h"

#include <algorithm>

#include "sim/core/events.h"
#include "sim/core/state.h"
#include "sim/nav/terrain.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/sightings.h"

namespace phalanx {
namespace {

// The squad that holds the rows after this one's, if the two could be one.
std::optional<uint32_t> MergeableNext(const State& state, uint32_t number) {
  const Agents& agents = state.Get<Agents>();
  const Column<Squad>& squads = state.Get<Squads>().squads;
  const Squad& squad = squads[number];
  const uint32_t row = squad.members().last;
  if (squad.alive == 0 || squad.is_hero || row >= agents.rows() || !agents.squad[row])
    return std::nullopt;
  const Squad& next = squads[agents.squad[row]];
  const bool alike = next.unit == squad.unit && next.slot == squad.slot && !next.is_hero &&
                     next.alive > 0 && !next.routing && !squad.routing;
  return alike && uint32_t{squad.size} + next.size <= kMaxSquadSize
             ? std::optional(agents.squad[row].index)
             : std::nullopt;
}

// The first of two neighbours that a selection asks to merge.
std::optional<uint32_t> FindPair(const State& state, std::span<const uint32_t> squads,
                                 size_t from) {
  for (const uint32_t number : squads.subspan(from)) {
    const std::optional<uint32_t> next = MergeableNext(state, number);
    if (next && (squads.size() == 1 || std::ranges::binary_search(squads, *next))) return number;
  }
  const uint32_t first_row = squads.size() == 1 ? state.Get<Squads>().squads[squads[0]].first : 0;
  const Ref<Squad> before = first_row > 0 ? state.Get<Agents>().squad[first_row - 1] : Ref<Squad>{};
  if (before && MergeableNext(state, before.index) == squads[0]) return before.index;
  return std::nullopt;
}

// Has a squad take up its formation afresh, where it is or where it is going.
void Reform(State& state, uint32_t number) {
  Squads& squads = state.Get<Squads>();
  Squad& squad = squads.squads[number];
  SquadPlans& plans = state.Get<SquadPlans>();
  for (const uint32_t row : squad.members())
    state.Get<Agents>().squad[row] = Ref<Squad>::At(number);
  MeasureSquad(state.Get<Agents>(), state.Get<Bodies>(), squads.place, squad);
  plans.SetRoute(plans.plans[number], {});
  GivePlannedOrder(squad, plans.plans[number],
                   {.formation = squad.formation, .has_formation = true}, {}, false);
}

// Where a squad is going, or else where it is.
Vec2 DestinationOf(const Squad& squad) {
  return Travels(squad) && squad.order.has_point ? squad.order.point : squad.centre;
}

// Moves every point at which a squad is to stand, for it has become a part or the whole of another.
void ShiftOrders(const Terrain& terrain, Vec2 shift, Squad& squad, SquadPlan& plan) {
  const auto move = [&](Vec2& point) { point = terrain.Confine(point + shift); };
  if (squad.order.has_point) move(squad.order.point);
  if (plan.order.manoeuvre == Manoeuvre::kPatrol) move(plan.order.home);
  for (Order& order : squad.queue) {
    if (order.has_point) move(order.point);
  }
  if (Travels(squad)) return;
  plan.order.rally = terrain.Confine(squad.centre + shift);
  plan.order.has_rally = true;
}

uint32_t LivingMembers(const State& state, const Squad& squad) {
  uint32_t alive = 0;
  for (const uint32_t row : squad.members()) alive += state.Get<Agents>().IsAlive(row) ? 1 : 0;
  return alive;
}

}  // namespace

bool CanSplit(const State& state, uint32_t squad, uint32_t members) {
  const Column<Squad>& squads = state.Get<Squads>().squads;
  return squads.rows() < kMaxSquads && !squads[squad].routing &&
         LivingMembers(state, squads[squad]) > std::max(members, 1U);
}

void SplitSquad(State& state, uint32_t squad, uint32_t members) {
  if (!CanSplit(state, squad, members)) return;
  Column<Squad>& squads = state.Get<Squads>().squads;
  Column<SquadPlan>& plans = state.Get<SquadPlans>().plans;
  Squad child = squads[squad];
  const uint32_t alive = LivingMembers(state, child);
  if (members == 0) members = alive / 2;
  child.first = child.members().last;
  for (uint32_t taken = 0; taken < members;)
    taken += state.Get<Agents>().IsAlive(--child.first) ? 1 : 0;
  child.size = static_cast<uint16_t>(squads[squad].members().last - child.first);
  // Both keep their depth.
  child.width = static_cast<uint16_t>(std::max(child.width * members / alive, 1U));
  squads[squad].width = static_cast<uint16_t>(std::max(squads[squad].width - child.width, 1));
  squads[squad].size = static_cast<uint16_t>(squads[squad].size - child.size);

  const uint32_t number = squads.Append(child).index;
  SquadPlan plan = plans[squad];
  plan.first_station = plan.stations = 0;
  plans.push_back(plan);
  Column<SquadCondition>& conditions = state.Get<SquadTactics>().squads;
  conditions.push_back(SquadCondition(conditions[squad]));
  state.Get<Sightings>().Resize(squads.rows());
  // They stand side by side on the ground that the whole had, the new one on the right.
  const Vec2 right = RightOf(Direction(child.order.has_facing ? child.order.facing : child.facing));
  const auto half_of = [&](const Squad& part) {
    return child.spacing * std::min<int32_t>(part.width, 500) / 2;
  };
  const Terrain& terrain = state.Get<Terrain>();
  ShiftOrders(terrain, -right * half_of(child), squads[squad], plans[squad]);
  ShiftOrders(terrain, right * half_of(squads[squad]), squads[number], plans[number]);
  Reform(state, squad);
  Reform(state, number);
  state.Get<Events<SquadSplit>>().Post({squad, number});
}

bool CanMerge(const State& state, std::span<const uint32_t> squads) {
  return FindPair(state, squads, 0).has_value();
}

void MergeSquads(State& state, std::span<const uint32_t> squads) {
  Column<Squad>& all = state.Get<Squads>().squads;
  for (size_t from = 0; const std::optional<uint32_t> number = FindPair(state, squads, from);) {
    Squad& kept = all[*number];
    Squad& gone = all[*MergeableNext(state, *number)];
    const Fixed share = Fixed::Ratio(gone.alive, kept.alive + gone.alive);
    kept.morale = Lerp(kept.morale, gone.morale, share);
    Column<SquadCondition>& conditions = state.Get<SquadTactics>().squads;
    const SquadCondition& joining = conditions[*MergeableNext(state, *number)];
    conditions[*number].fatigue = Lerp(conditions[*number].fatigue, joining.fatigue, share);
    conditions[*number].routs = std::max(conditions[*number].routs, joining.routs);
    ShiftOrders(state.Get<Terrain>(), (DestinationOf(gone) - DestinationOf(kept)) * share, kept,
                state.Get<SquadPlans>().plans[*number]);
    kept.size = static_cast<uint16_t>(kept.size + gone.size);
    kept.width = static_cast<uint16_t>(std::min<uint32_t>(kept.width + gone.width, kept.size));
    gone.size = gone.alive = 0;
    Reform(state, *number);
    if (squads.size() == 1) return;
    from = static_cast<size_t>(std::ranges::lower_bound(squads, *number) - squads.begin());
  }
}

}  // namespace phalanx
