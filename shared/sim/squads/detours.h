#pragma once

#include "sim/agents/squad_plans.h"

namespace phalanx {

// The event of a member's needing a path of its own, as it cannot see the way to its place or its
// lane.
struct DetourRequest {
  uint32_t agent;
  Vec2 destination;
};

// Gives each such member the next corner of its path, within a budget of work. One that is not
// served asks again on its next thought.
extern const SystemFunction kPlanDetours;

}  // namespace phalanx
