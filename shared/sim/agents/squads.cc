#include "sim/agents/squads.h"

#include "sim/agents/agents.h"
#include "sim/content/pack.h"
#include "sim/core/state.h"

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
    bool sound = squad.members().last <= agents.rows() && squad.alive <= squad.size &&
                 (!squad.is_hero || squad.size == 1) &&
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

}  // namespace phalanx
