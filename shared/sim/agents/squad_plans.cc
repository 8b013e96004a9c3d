#include "sim/agents/squad_plans.h"

#include "sim/content/pack.h"
#include "sim/core/state.h"

namespace phalanx {

SquadPlans::SquadPlans(const Setup& setup) {
  for (const Gate& gate : setup.pack.gates) known_gates.push_back(gate.open ? 1 : 0);
}

void SquadPlans::SetRoute(SquadPlan& plan, std::span<const Station> route) {
  if (route.size() > plan.stations) {
    plan.first_station = stations.rows();
    stations.resize(stations.size() + route.size());
  }
  plan.stations = static_cast<uint32_t>(route.size());
  if (route.empty()) {
    plan.first_station = 0;
    return;
  }
  std::ranges::copy(route, stations.begin() + plan.first_station);

  size_t used = 0;
  for (const SquadPlan& other : plans) used += other.stations;
  if (stations.size() <= 2 * used + 64) return;
  const std::vector<Station> old = stations;
  stations.clear();
  for (SquadPlan& other : plans) {
    const auto own = std::span(old).subspan(other.first_station, other.stations);
    other.first_station = own.empty() ? 0 : stations.rows();
    stations.insert(stations.end(), own.begin(), own.end());
  }
}

void SquadPlans::Declare(ColumnList& columns) {
  columns.Add("squad_plans", plans, Rows::kAny, Audience::kNobody, SinceRules(2));
  columns.Add("route_stations", stations, Rows::kAny, Audience::kNobody, SinceRules(2));
  columns.Add("route_progress", members, Rows::kAgents, Audience::kNobody, SinceRules(2));
  columns.Add("known_gates", known_gates, Rows::kFixed, Audience::kNobody, SinceRules(2))
      .Range(0, 1);
}

Failure SquadPlans::Check(const State& state) const {
  if (plans.size() != state.Get<Squads>().squads.size())
    return "the squads' plans do not match the squads";
  uint64_t used = 0;
  for (const SquadPlan& plan : plans) {
    used += plan.stations;
    if (uint64_t{plan.first_station} + plan.stations > stations.size() || used > stations.size())
      return "a squad's route runs past the last station";
  }
  return std::nullopt;
}

}  // namespace phalanx
