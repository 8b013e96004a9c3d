#pragma once

#include "sim/nav/wall_collision.h"

namespace phalanx::legacy {

// Under rules 1 every body is narrower than a cell to walls, and anything may go over a ledge.
class NarrowBodies final : public WallCollision {
 public:
  Vec2 Slide(const Terrain& terrain, const Unit& unit, Vec3 from, Vec2 step,
             bool /*may_fall*/) const override {
    return terrain.Slide(from, step, unit.radius);
  }
};

}  // namespace phalanx::legacy
