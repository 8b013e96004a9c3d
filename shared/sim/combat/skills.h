#pragma once

#include <array>
#include <cstdint>

#include "sim/agents/agents.h"
#include "sim/core/pool.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;
struct Bodies;

// The skill that an agent is in the middle of. It lasts as long as its montage.
struct Cast {
  Vec2 aim;
  AgentId target;
  Ref<Skill> skill;
  uint16_t momentum = 0;  // Its speed at the start, in 256ths of its top speed.

  void Describe(auto& f) const {
    f("aim", aim).Range(0_fx, kMaxMapSize);
    f("target", target);
    f("skill", skill);
    f("momentum", momentum).Range(0, 256);
  }
};

// A request to use a skill. One that cannot start at once is buffered for a short time.
struct SkillRequest {
  uint32_t agent = 0;
  AgentId target;
  Vec2 aim;  // Used if there is no target.
  Tick expires;
  uint32_t slot = 0;  // Of the unit's skills, from 0.

  void Describe(auto& f) const {
    f("agent", agent);
    f("target", target);
    f("aim", aim).Range(0_fx, kMaxMapSize);
    f("expires", expires);
    f("slot", slot).Range(0, kSkillSlots - 1);
  }
};

// Event: an agent has begun a skill.
struct SkillStarted {
  uint32_t agent;
  Ref<Skill> skill;
  AgentId target;
};

struct Skills {
  Column<Cast> cast;

  // Stops the skill, so that its later notifies do nothing.
  void Cancel(uint32_t agent, Agents& agents) {
    cast[agent] = {};
    agents.status[agent] &= static_cast<uint8_t>(~status::kBusy);
  }

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

// The requests that are waiting for a skill to become possible.
struct SkillQueue {
  static constexpr uint32_t kLength = 3;
  static constexpr Fixed kPatience = 0.4_fx;  // Seconds that a request waits.

  Pool<SkillRequest> requests;

  // Adds a request from outside the tick's phases. A full queue drops its oldest.
  void Enqueue(const SkillRequest& request);
  void Declare(ColumnList& columns);
};

// The first root-motion source that a skill gives its caster. `source_end` effects wait for its
// end.
Ref<SourceDef> OwnSourceOf(const Pack& pack, const Skill& skill);

// Whether `target` is within a skill's range of `agent`, edge to edge, with some metres to spare.
bool InRange(const Pack& pack, const Agents& agents, const Bodies& bodies, const Skill& skill,
             uint32_t agent, uint32_t target, Fixed slack = {});

// Asks for the rows that say who an agent is and where, which InRange and its callers read.
void PrefetchAgent(const Agents& agents, const Bodies& bodies, AgentId agent);

// As InRange, for a point on a structure, which is `gap` from the agent's centre.
inline bool ReachesPoint(const Unit& unit, const Skill& skill, Vec2 gap) {
  return Within(gap, skill.range + unit.radius) && LengthSquared(gap) >= Square(skill.least_range);
}

extern const SystemFunction kStartSkills;
extern const SystemFunction kQueueSkills;
extern const SystemFunction kFollowNotifies;
extern const SystemFunction kFollowSourceEnds;

}  // namespace phalanx
