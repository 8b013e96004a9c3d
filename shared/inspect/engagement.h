#pragma once

#include "math/fixed.h"

namespace phalanx {

class State;

// The share of living agents that have an enemy within reach of their first skill.
Fixed EngagedShare(const State& state);

// The shares of them who go faster than 0.2 m/s, and who are fighting hand to hand.
Fixed MovingShare(const State& state);
Fixed HandToHandShare(const State& state);

}  // namespace phalanx
