#pragma once

#include "sim/core/system.h"

namespace phalanx {

// Gives new squads a plan, and builds the navigation graph that their unit needs.
extern const SystemFunction kStartSquadPlans;
}  // namespace phalanx
