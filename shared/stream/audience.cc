#include "stream/audience.h"

#include "sim/agents/agents.h"
#include "sim/agents/squads.h"
#include "sim/vision/vision.h"

namespace phalanx {

Ownership OwnershipOf(const State& state, uint32_t row) {
  const auto& agents = state.Get<Agents>();
  return {state.Get<Squads>().squads[agents.squad[row]].slot.index, agents.team[row]};
}

bool Sees(const State& state, Observer observer, AgentId agent) {
  const auto& agents = state.Get<Agents>();
  const uint32_t row = agent.index();
  return row < agents.rows() && agents.id[row] == agent && agents.life[row] != Life::kAbsent &&
         (!observer.team || TeamSees(state, *observer.team, row));
}

}  // namespace phalanx
