#include "sim/agents/agents.h"

#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/state.h"

namespace phalanx {

void Agents::Declare(ColumnList& columns) {
  columns.Add("id", id, Rows::kAgents, Audience::kOwner);
  columns.Add("life", life, Rows::kAgents, Audience::kSeen);
  columns.Add("unit", unit, Rows::kAgents, Audience::kSeen);
  columns.Add("team", team, Rows::kAgents, Audience::kSeen).Range(0U, kMaxTeams - 1);
  // A hero's client gets the bare number, having no squads to check it against. Squads::Check does.
  columns.Add("squad", squad, Rows::kAgents, Audience::kOwner).fields[0].table = {};
  columns.Add("status", status, Rows::kAgents, Audience::kSeen);
  columns.Add("since", since, Rows::kAgents, Audience::kSeen);
}

// A row keeps its last id, so the ids show how many rows have been in use.
void Agents::Restored(State& state) const {
  uint32_t used = rows();
  while (used > 0 && !id[used - 1] && !squad[used - 1]) --used;
  state.SetRowsInUse(used);
}

Failure Agents::Check(const State& state) const {
  for (uint32_t row = 0; row < rows(); ++row) {
    if (life[row] != Life::kAbsent && (!unit[row] || team[row] >= state.pack().teams.size())) {
      return "agent " + std::to_string(row) + " has no unit or no team";
    }
    if (life[row] != Life::kAbsent && id[row].index() != row)
      return "agent " + std::to_string(row) + " has the id of another row";
  }
  return std::nullopt;
}

}  // namespace phalanx
