#include "sim/squads/new_plans.h"

#include "sim/agents/agents.h"
#include "sim/agents/rows.h"
#include "sim/agents/squad_plans.h"
#include "sim/content/pack.h"
#include "sim/nav/navigation.h"

namespace phalanx {
namespace {

// A buff that transforms an agent runs this too, and must leave its squad's plan alone.
void StartSquadPlans(const Pack& pack, const Terrain& terrain, Clock clock, AgentRange spawned,
                     const Agents& agents, const Squads& squads, Navigation& navigation,
                     SquadPlans& plans) {
  const Unit& unit = pack.units[agents.unit[spawned.first]];
  navigation.Prepare({terrain, unit, agents.team[spawned.first]});
  if (terrain.allows_structures()) navigation.Prepare({terrain.WithoutStructures(), unit});
  plans.plans.resize(squads.squads.size());
  if (IsNewSquad(agents, squads, spawned, clock.now))
    plans.plans[agents.squad[spawned.first].index] = {};
}

}  // namespace

const SystemFunction kStartSquadPlans = SystemFunction::Of<&StartSquadPlans>();

}  // namespace phalanx
