#include "sim/agents/rows.h"

#include "sim/agents/squads.h"
#include "sim/content/pack.h"
#include "sim/core/events.h"
#include "sim/core/state.h"

namespace phalanx {

bool IsNewSquad(const Agents& agents, const Squads& squads, AgentRange spawned, Tick now) {
  const Squad& squad = squads.squads[agents.squad[spawned.first]];
  return agents.since[spawned.first] == now && agents.unit[spawned.first] == squad.unit &&
         spawned.last - spawned.first == squad.size;
}

void ClearRow(State& state, uint32_t row) {
  Agents& agents = state.Get<Agents>();
  const AgentId id = agents.id[row];
  const Ref<Squad> squad = agents.squad[row];
  if (!state.pack().script.triggers.empty() && agents.life[row] != Life::kAbsent) {
    state.Get<Events<Despawned>>()
        .outbox(row / AgentRange::kSize)
        .Post({id, agents.unit[row], squad});
  }
  for (ColumnView& column : state.columns()) {
    if (column.kind == Rows::kAgents) column.Reset(row);
  }
  agents.id[row] = id;
  agents.squad[row] = squad;
}

}  // namespace phalanx
