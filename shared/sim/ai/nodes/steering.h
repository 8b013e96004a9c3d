#pragma once

#include "sim/agents/bodies.h"
#include "sim/ai/mind.h"

namespace phalanx {

inline void Go(Mind& mind, Vec2 velocity) {
  mind.intents.Go(mind.row, velocity);
  mind.moved = true;
}

inline void Stand(Mind& mind, Angle facing, Stance stance) {
  mind.intents.Stand(mind.row, facing, stance);
  mind.moved = true;
}

// The velocity that closes a gap but for `spare` metres, slowing in time although the agent decides
// only now and then.
inline Vec2 Closing(const Mind& mind, Vec2 gap, Fixed spare) {
  const Ray way = Split(gap);
  return way.direction *
         Clamp((way.length - spare) / (mind.unit->think + 0.3_fx), 0_fx, mind.unit->speed);
}

}  // namespace phalanx
