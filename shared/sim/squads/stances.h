#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Has a squad that stands at its post act on its stance. It makes a sortie, as an attack order of
// its own, against whoever hurts it from within the leash or, if it is aggressive, against any
// enemy in sight. It returns when they are gone, and it backs out of range of those whom it cannot
// reach. Returns whether it has a new order. `fighting` is how many of its members are fighting.
bool ReviewStance(const SquadContext& context, uint32_t number, uint32_t fighting);

}  // namespace phalanx
