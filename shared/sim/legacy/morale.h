#pragma once

#include "sim/agents/squads.h"
#include "sim/core/system.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx::legacy {

// Gives back one review's worth of morale out of the fight. Returns whether the squad is routing.
bool RecoverMorale(const SpatialIndex& index, Squad& squad);

// Under rules 1 a squad loses morale only as its members die.
extern const SystemFunction kShakeSquads;

}  // namespace phalanx::legacy
