#pragma once

#include <cstdint>

#include "sim/agents.h"
#include "sim/events.h"

namespace phalanx {

class State;

// The event of an effect's coming due.
struct Impact {
  Author by;
  Ref<Skill> skill;  // None for a projectile's.
  Ref<Effect> effect;
  AgentId target;
  Vec2 aim;
  Fixed momentum;  // From 0 to 1.
  uint32_t team = 0;
  uint32_t caster = 0;  // Its row, for a skill's.
};

// Finds who receives each impact, and posts the blows, buffs and sources that follow.
void ApplyEffects(State& state, Events<Impact>& impacts);

}  // namespace phalanx
