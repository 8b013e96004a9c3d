#include "sim/ai/decide.h"

#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/match/formation.h"
#include "sim/motion/bodies.h"
#include "sim/motion/contacts.h"
#include "sim/nav/routes.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"
#include "sim/selection.h"
#include "sim/space/spatial_index.h"

namespace phalanx {
namespace {

// The event of an agent's needing a part of a flow field that is not built yet.
struct WayRequest {
  uint32_t agent;
};

void Head(const Pack& pack, const Agents& agents, const Bodies& bodies, uint32_t row, Vec2 waypoint,
          Intents& intents) {
  intents.Go(row,
             Split(waypoint - bodies.position[row]).direction * pack.units[agents.unit[row]].speed);
}

// Fights the nearest enemy within the unit's battle radius, and otherwise keeps with its squad.
void Decide(const Pack& pack, const Terrain& terrain, const Routes& routes,
            const SpatialIndex& index, Clock clock, AgentRange range, const Agents& agents,
            const Bodies& bodies, const Squads& squads, const Contacts& contacts,
            const Skills& skills, Targets& targets, Intents& intents, Outbox<SkillRequest> requests,
            Outbox<WayRequest> ways) {
  const Beat beat(clock);
  for (uint32_t block = range.first; block < range.last; block += 16) {
    if (!beat.Falls(block)) continue;
    const uint32_t turn = beat.CountOf(block) + block / 16;
    if (turn % 2 != 0) continue;
    for (const uint32_t row : AgentRange{block, std::min(block + 16, range.last)}) {
      if (!agents.IsAlive(row) || (agents.status[row] & (status::kSteered | status::kBusy)) != 0)
        continue;
      const Unit& unit = pack.units[agents.unit[row]];
      const Squad& squad = squads.squads[agents.squad[row]];
      const Vec2 here = bodies.position[row];
      const Contact& contact = contacts.of_agent[row];

      AgentId& target = targets.target[row];
      const bool fights = unit.skills[0] &&
                          !(squad.order.kind == OrderKind::kMove && squad.stage != Stage::kArrived);
      const auto in_range = [&] {
        return InRange(pack, agents, bodies, pack.skills[unit.skills[0]], row, target.index());
      };
      if (fights &&
          (target ? !agents.IsAlive(target) || (turn % 10 == 0 && !in_range()) : turn % 6 == 0)) {
        int tries = 8;
        const Fixed radius = Max(unit.range, pack.skills[unit.skills[0]].range);
        const Neighbour* nearest =
            index.Nearest(here, radius, EnemiesOf(agents.team[row]), [&](const Neighbour& other) {
              return terrain.is_open() || (tries-- > 0 && terrain.IsClear(here, other.position));
            });
        target = nearest != nullptr ? agents.id[nearest->row] : AgentId{};
      }
      std::optional<Vec2> velocity;
      if (fights && target && in_range()) {
        intents.Stand(row, AngleOf(bodies.position[target.index()] - here), Stance::kFighting);
        if (skills.cooldown[row][0] <= 1) requests.Post({.agent = row, .target = target});
        continue;
      }
      if (fights && target && squad.order.kind != OrderKind::kHold) {
        velocity = Split(bodies.position[target.index()] - here).direction * unit.speed;
      } else {
        velocity = MarchVelocity(terrain, squad, here, squads.place[row], unit.speed, unit.think);
      }
      if (velocity) {
        intents.Go(row, *velocity);
        if (fights && Dot(contact.block(), CoarseDirection(intents.yaw[row])) < -0.6_fx) {
          intents.Stand(row, intents.yaw[row], Stance::kFighting);
        }
      } else if (const auto waypoint =
                     routes.Lookup(terrain, agents.squad[row].index, here, squad.goal)) {
        Head(pack, agents, bodies, row, *waypoint, intents);
      } else {
        ways.Post({row});
      }
    }
  }
}

void FindWays(const Pack& pack, const Terrain& terrain, const Agents& agents, const Bodies& bodies,
              const Squads& squads, const Events<WayRequest>& ways, Routes& routes,
              Intents& intents) {
  ways.ForEach([&](const WayRequest& way) {
    const Ref<Squad> squad = agents.squad[way.agent];
    const Vec2 waypoint =
        routes.Find(terrain, squad.index, bodies.position[way.agent], squads.squads[squad].goal);
    Head(pack, agents, bodies, way.agent, waypoint, intents);
  });
}

}  // namespace

void Targets::Declare(ColumnList& columns) { columns.Add("target", target, Rows::kAgents); }

void Targets::Register(Registry& registry) {
  registry.AddPart<Targets>();
  registry.AddEvent<WayRequest>();
  registry.AddSystem<&Decide>("trees", Step::kTrees);
  registry.AddSystem<&FindWays>("routes", Step::kTrees);
}

}  // namespace phalanx
