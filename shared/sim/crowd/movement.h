#pragma once

#include "sim/core/setup.h"

namespace phalanx {

class Registry;

// The movement step: steering, root motion, the crowd, walls and gravity.
void RegisterMovement(Registry& registry);

extern const SystemFunction kMoveAgents;

}  // namespace phalanx
