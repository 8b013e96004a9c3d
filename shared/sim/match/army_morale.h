#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Takes the members of shattered squads off the field, once they have got away.
extern const SystemFunction kLeaveTheField;

// Breaks the armies that have too few still standing.
extern const SystemFunction kBreakArmies;

}  // namespace phalanx
