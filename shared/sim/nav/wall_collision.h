#pragma once

#include "sim/content/unit.h"
#include "sim/nav/terrain.h"

namespace phalanx {

// Where a body's step ends among walls and ledges. Each rules version has its own.
class WallCollision {
 public:
  virtual ~WallCollision() = default;

  // `may_fall` is for a body that is in the air, moved by root motion or steered by a player.
  virtual Vec2 Slide(const Terrain& terrain, const Unit& unit, Vec3 from, Vec2 step,
                     bool may_fall) const = 0;
};

// Keeps bodies of any width out of walls, and those who walk or are crowded from going over a
// ledge.
class SolidWalls final : public WallCollision {
 public:
  Vec2 Slide(const Terrain& terrain, const Unit& unit, Vec3 from, Vec2 step,
             bool may_fall) const override;
};

}  // namespace phalanx
