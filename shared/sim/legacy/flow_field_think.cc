#include "sim/legacy/flow_field_think.h"

#include "sim/ai/run_trees.h"
#include "sim/combat/skills.h"
#include "sim/core/system.h"
#include "sim/legacy/routes.h"

namespace phalanx::legacy {
namespace {

void HeadFor(Vec2 waypoint, const Unit& unit, const Bodies& bodies, uint32_t row,
             Intents& intents) {
  const Ray way = Split(waypoint - bodies.position[row]);
  intents.Go(row, way.direction * Min(unit.speed, way.length / unit.think));
}

void Think(const State& state, const Routes& routes, AgentRange range, TreeMemory& tree_memory,
           Squads& squads, Intents& intents, TreeTrace& trace, Outbox<SkillRequest> skill_requests,
           Outbox<Teleport> teleports, Outbox<BoardWrite> board_writes, Outbox<RouteRequest> ways) {
  Mind mind(state, squads, intents, skill_requests, teleports, board_writes);
  RunTrees(mind, range, tree_memory, trace, [&] {
    const uint32_t row = mind.row;
    if (intents.stance[row] != Stance::kFindingWay) return;
    const std::optional<Vec2> waypoint = routes.Lookup(mind.terrain, mind.agents.squad[row].index,
                                                       mind.bodies.position[row], mind.squad->goal);
    if (waypoint) {
      HeadFor(*waypoint, *mind.unit, mind.bodies, row, intents);
    } else {
      ways.Post({row});
    }
  });
}

// Gives the same answers as a hit in the cache would have.
void ResolveRoutes(const Pack& pack, const Terrain& terrain, const Agents& agents,
                   const Bodies& bodies, const Squads& squads, const Events<RouteRequest>& ways,
                   Routes& routes, Intents& intents) {
  ways.ForEach([&](const RouteRequest& way) {
    const Ref<Squad> squad = agents.squad[way.agent];
    const Vec2 waypoint =
        routes.Find(terrain, squad.index, bodies.position[way.agent], squads.squads[squad].goal);
    HeadFor(waypoint, pack.units[agents.unit[way.agent]], bodies, way.agent, intents);
  });
}

}  // namespace

const SystemFunction kThink = SystemFunction::Of<&Think>();
const SystemFunction kResolveRoutes = SystemFunction::Of<&ResolveRoutes>();

}  // namespace phalanx::legacy
