#pragma once

#include "sim/core/setup.h"

// How a squad's plan changes the bodies that its members show to the crowd.

namespace phalanx {

extern const SystemFunction kAdjustContactBodies;

}  // namespace phalanx
