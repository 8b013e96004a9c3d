#pragma once

#include <cstdint>

#include "sim/agents.h"
#include "sim/events.h"
#include "sim/setup.h"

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

// How an attribute's points and a charge raise an effect's damage or healing.
using BoostFormula = Fixed (*)(Fixed base, Fixed points, Fixed charge);

// Finds who receives each impact, and posts the blows, buffs and sources that follow.
void ApplyImpacts(State& state, BoostFormula boost);

extern const SystemFunction kApplyEffects;

}  // namespace phalanx
