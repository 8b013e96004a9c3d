#include "sim/squads/ground_changes.h"

#include <algorithm>

#include "sim/agents/squad_plans.h"
#include "sim/agents/squads.h"
#include "sim/core/events.h"
#include "sim/core/state.h"
#include "sim/squads/group_orders.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx {
namespace {

constexpr Fixed kRouteMargin = 2_fx;

// Whether a structure stands in the band along which a squad is marching, or on its places.
bool IsOnRoute(const Squad& squad, const SquadPlan& plan, std::span<const Station> route,
               const Bounds& bounds) {
  if (bounds.IsWithin(squad.goal, plan.extent)) return true;
  Vec2 from = squad.centre;
  const auto passes = [&](Vec2 to) {
    const Ray leg = Split(to - from);
    const Vec2 nearest =
        from + leg.direction * Clamp(Dot(bounds.centre() - from, leg.direction), 0_fx, leg.length);
    from = to;
    return Within(nearest - bounds.centre(),
                  Length(bounds.size()) / 2 + plan.half_width + kRouteMargin);
  };
  for (const Station& station : route) {
    if (station.remaining <= plan.remaining + plan.extent && passes(station.PointAt({})))
      return true;
  }
  return passes(squad.goal);
}

// Whether a gap there could shorten a squad's way.
bool IsShortCut(const Squad& squad, const SquadPlan& plan, const Bounds& bounds) {
  const Fixed by_gap =
      Length(bounds.centre() - squad.centre) / 2 + Length(squad.goal - bounds.centre()) / 2;
  return plan.stations > 0 && by_gap < plan.remaining / 2 + Length(bounds.size()) / 2;
}

}  // namespace

void FollowGates(const Pack& pack, const Terrain& terrain, Squads& squads, SquadPlans& plans) {
  for (uint32_t gate = 0; gate < plans.known_gates.rows(); ++gate) {
    if (plans.known_gates[gate] == terrain.gate_open[gate]) continue;
    plans.known_gates[gate] = terrain.gate_open[gate];
    const Vec2 middle = (pack.gates[gate].from + pack.gates[gate].to) / 2;
    const Fixed size = Length(pack.gates[gate].to - pack.gates[gate].from);
    for (uint32_t number = 0; number < squads.squads.rows(); ++number) {
      Squad& squad = squads.squads[number];
      SquadPlan& plan = plans.plans[number];
      if (!Travels(squad)) continue;
      const Fixed by_gate = Length(middle - squad.centre) / 2 + Length(squad.goal - middle) / 2;
      const bool on_its_way =
          squad.stage == Stage::kMarching && by_gate < plan.remaining / 2 + size / 2 + plan.extent;
      if (on_its_way || (plan.cut_short && terrain.gate_open[gate] != 0)) Reroute(squad, plan);
    }
  }
}

void ChangeStructure(State& state, uint32_t row, const Structure& structure) {
  Structures& structures = state.Get<Structures>();
  const StructurePhase was =
      row < structures.all.size() ? structures.all[row].phase : StructurePhase::kFallen;
  structures.Set(state.Get<Terrain>(), row, structure);
  if (was == StructurePhase::kRising && structure.phase == StructurePhase::kStanding) return;

  const bool is_gate_swinging = was != StructurePhase::kFallen && structure.stands();
  const bool opens = !structure.stands() || structure.phase == StructurePhase::kOpen;
  const Bounds bounds = structure.bounds(state.pack());
  SquadPlans& plans = state.Get<SquadPlans>();
  for (uint32_t number = 0; Squad & squad : state.Get<Squads>().squads) {
    SquadPlan& plan = plans.plans[number++];
    const bool was_its_breach = plan.breach == row && !structure.stands();
    if (was_its_breach) plan.breach = SquadPlan::kNoBreach;
    if (squad.alive == 0 || !Travels(squad) || squad.stage == Stage::kWaiting ||
        (is_gate_swinging && squad.team != structure.team))
      continue;
    // One that is breaking another structure weighs that again at its next review.
    const bool gains =
        plan.breach == SquadPlan::kNoBreach &&
        (plan.cut_short || (squad.stage == Stage::kMarching && IsShortCut(squad, plan, bounds)));
    const auto loses = [&] {
      return squad.stage == Stage::kMarching && IsOnRoute(squad, plan, plans.RouteOf(plan), bounds);
    };
    if (was_its_breach || (opens ? gains : loses())) Reroute(squad, plan);
  }
}

void DamageStructure(State& state, uint32_t row, int64_t raw_damage, Ref<Team> by) {
  Structures& structures = state.Get<Structures>();
  Fixed& health = structures.all[row].health;
  health -= Fixed::FromRaw(std::min<int64_t>(raw_damage, health.raw));
  if (health > 0_fx) return;
  Structure fallen = structures.all[row];
  fallen.phase = StructurePhase::kFallen;
  std::erase_if(structures.rising,
                [row](const Construction& construction) { return construction.structure == row; });
  ChangeStructure(state, row, fallen);
  state.Get<Events<StructureFell>>().Post({row, fallen, by});
}

}  // namespace phalanx
