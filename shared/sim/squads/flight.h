#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Chooses where a routing squad runs next: away from the enemy and towards where its army began, by
// a straight way that no enemy bars. One that may yet rally stops when it is safe. Its order waits.
void PlanFlight(const SquadContext& context, uint32_t number);

}  // namespace phalanx
