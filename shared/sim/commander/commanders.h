#pragma once

#include "sim/core/setup.h"

namespace phalanx {

class Registry;

void RegisterCommanders(Registry& registry);

// Once a second, runs the commander's tree of each slot that no player has.
extern const SystemFunction kRunCommanders;

}  // namespace phalanx
