#include "sim/match/squads.h"

#include "sim/agents.h"
#include "sim/match/formation.h"
#include "sim/motion/bodies.h"
#include "sim/nav/terrain.h"
#include "sim/pack/pack.h"
#include "sim/state.h"

namespace phalanx {

void Squads::Declare(ColumnList& columns) {
  columns.Add("squads", squads, Rows::kAny);
  columns.Add("place", place, Rows::kAgents);
  columns.Add("route_backlog", route_backlog, Rows::kFixed);
}

Failure Squads::Check(const State& state) const {
  const Agents& agents = state.Get<Agents>();
  if (squads.size() > kMaxSquads) return "there are too many squads";
  for (uint32_t index = 0; index < squads.rows(); ++index) {
    const Squad& squad = squads[index];
    bool sound = squad.members().last <= agents.rows() && (!squad.is_hero || squad.size == 1) &&
                 squad.team == state.pack().slots[squad.slot].team.index;
    for (const uint32_t row : squad.members()) sound = sound && agents.squad[row].index == index;
    if (!sound) return "squad " + std::to_string(index) + " does not match its agents";
  }
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    const bool held = agents.squad[row].index < squads.size() &&
                      row - squads[agents.squad[row]].first < squads[agents.squad[row]].size;
    if (!held && (agents.squad[row] || agents.life[row] != Life::kAbsent)) {
      return "agent " + std::to_string(row) + " is in no squad";
    }
  }
  return std::nullopt;
}

void GiveOrder(Squad& squad, const Order& order, bool queue) {
  if (queue) {
    if (squad.queued < Squad::kQueue) squad.queue[squad.queued++] = order;
    return;
  }
  if (order.has_formation) {
    squad.formation = order.formation;
    squad.reshaping = true;
  } else {
    squad.order = order;
    squad.queue = {};
    squad.queued = 0;
  }
  squad.stage = Stage::kWaiting;
  squad.due = Tick::Never();
}

void SquadMiddle::Add(const Squad& squad) {
  if (squad.alive == 0) return;
  x_ += squad.centre.x.raw;
  y_ += squad.centre.y.raw;
  ++living_;
}

Order SquadMiddle::ShareOf(Order order, const Squad& squad, const Terrain& terrain) const {
  const Vec2 middle{Fixed::FromRaw(x_ / living_), Fixed::FromRaw(y_ / living_)};
  if (order.has_point) order.point = terrain.Confine(order.point + squad.centre - middle);
  return order;
}

void StandFast(const Agents& agents, const Bodies& bodies, Column<FormationPlace>& places,
               Squad& squad) {
  Measure(agents, bodies, places, squad);
  squad.goal = squad.anchor = squad.centre;
  squad.stage = Stage::kArrived;
  const Vec2 ahead = Direction(squad.facing);
  for (const uint32_t row : squad.members()) {
    if (agents.IsAlive(row))
      places[row] = FormationPlace::From(ToLocal(bodies.position[row] - squad.goal, ahead));
  }
}

}  // namespace phalanx
