#pragma once

#include "math/fixed.h"

namespace phalanx {

class State;

// The share of living agents that have an enemy within reach of their first skill.
Fixed EngagedShare(const State& state);

}  // namespace phalanx
