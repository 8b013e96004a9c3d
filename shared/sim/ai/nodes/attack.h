#pragma once

#include "sim/agents/squads.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/ai/nodes/steering.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"

namespace phalanx {

// The skill in the slot that a port names, or null; `slot` is left counting from 0.
inline const Skill* SkillOf(const Mind& mind, const TreePort& port, uint32_t& slot) {
  slot = static_cast<uint32_t>(mind.Int(port)) - 1;
  return slot < kSkillSlots && mind.unit->skills[slot] ? &mind.pack.skills[mind.unit->skills[slot]]
                                                       : nullptr;
}

inline bool IsReady(const Mind& mind, const Skill& skill, uint32_t slot) {
  return mind.cooldowns.TicksLeft(mind.row, slot, mind.clock.now) == 0 &&
         mind.vitals.resource[mind.row] >= skill.cost && !mind.skills.cast[mind.row].skill;
}

inline bool IsTargetable(const Mind& mind, AgentId id) {
  return mind.agents.IsAlive(id) && (mind.agents.status[id.index()] & status::kNoCollision) == 0;
}

inline bool Reaches(const Mind& mind, const Skill& skill, uint32_t target) {
  return InRange(mind.pack, mind.agents, mind.bodies, skill, mind.row, target);
}

// The Attack node. `kClose` walks towards a target that is out of reach, and `kStance` says how the
// agent stands while it fights one that is not. `kWaits` may hold a blow back.
template <Status (*kClose)(Mind&, Vec2 gap), Stance (*kStance)(Vec2 gap),
          bool (*kWaits)(Mind&, const Node&, const Skill&)>
Status Attack(Mind& mind, const Node& node) {
  using enum Status;
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[1], slot);
  const AgentId target = mind.Agent(node.ports[0]);
  uint8_t& started = mind.memory[node.state];
  if (skill == nullptr) return kFailure;
  if (!IsTargetable(mind, target)) return StatusOf(started != 0);
  started = 1;

  const Vec2 gap = mind.bodies.position[target.index()] - mind.bodies.position[mind.row];
  if (Reaches(mind, *skill, target.index())) {
    // It turns only when it must, so that a line of fighters holds still.
    const Angle facing = mind.intents.yaw[mind.row];
    const Vec2 local = ToLocal(gap, CoarseDirection(facing));
    Stand(mind, Abs(local.y) * 4 < local.x ? facing : AngleOf(gap), kStance(gap));
    if (!kWaits(mind, node, *skill) && IsReady(mind, *skill, slot))
      mind.skill_requests.Post({.agent = mind.row, .target = target, .slot = slot});
    return kRunning;
  }
  if (mind.squad->order.kind == OrderKind::kHold) return kFailure;
  return kClose(mind, gap);
}

inline constexpr PortType kSkillPorts[] = {kTargetPort, kSlotPort};

}  // namespace phalanx
