#pragma once

#include <cstdint>

#include "sim/events.h"
#include "sim/pack/skill.h"

namespace phalanx {

class State;

// The event of an effect's coming due.
struct Impact {
  uint32_t caster;
  Ref<Skill> skill;
  Ref<Effect> effect;
  AgentId target;
  Vec2 aim;
};

// Finds who receives each impact, and posts the blows and the sources that follow.
void ApplyEffects(State& state, Events<Impact>& impacts);

}  // namespace phalanx
