#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Where a member of a squad that stands has fallen, those behind it in its file each take the place
// ahead, so the side that faces the enemy stays whole.
extern const SystemFunction kCloseRanks;

}  // namespace phalanx
