#pragma once

#include "sim/content/pack.h"

namespace phalanx {

// A skill of this range or more is used from a distance.
constexpr Fixed kShortestShot = 5_fx;

// The unit's first skill, if that is used from a distance.
inline const Skill* RangedSkillOf(const Pack& pack, const Unit& unit) {
  const Ref<Skill> skill = unit.skills[0];
  return skill && pack.skills[skill].range >= kShortestShot ? &pack.skills[skill] : nullptr;
}

// The first projectile that a skill launches.
inline const ProjectileDef* ProjectileOf(const Pack& pack, const Skill& skill) {
  for (const Ref<Effect> effect : skill.effects) {
    if (effect && pack.effects[effect].projectile)
      return &pack.projectiles[pack.effects[effect].projectile];
  }
  return nullptr;
}

// Whether a unit with so much resource has shot its last. One that regenerates never has.
inline bool IsOutOfAmmunition(const Unit& unit, const Skill& skill, Fixed resource) {
  return resource < skill.cost && unit.regeneration == 0_fx;
}

inline bool IsFearless(const Unit& unit) { return !unit.tree || unit.courage >= 100_fx; }

}  // namespace phalanx
