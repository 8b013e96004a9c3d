#pragma once

#include <optional>

#include "sim/content/skill.h"
#include "sim/core/rules.h"
#include "sim/nav/terrain.h"

namespace phalanx {

// Where a flight first meets a wall or the ground.
struct Obstruction {
  Fixed seconds;
  Vec2 before;  // The last point that was clear.
};

// A projectile's parabola, from one agent's chest to another's.
struct Flight {
  static constexpr Fixed kLongest = 30_fx;  // Seconds.

  // Both points are at the agents' feet.
  Flight(const Rules& battle_rules, const ProjectileDef& def, Vec3 shooter, Vec3 target);

  std::optional<Obstruction> FindObstruction(const Terrain& terrain) const;
  bool IsClear(const Terrain& terrain) const { return !FindObstruction(terrain); }

  const Rules& rules;
  Fixed seconds;
  Vec3 from;
  Vec3 velocity;
  Vec2 end;
};

}  // namespace phalanx
