#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Ends the match when one team is left, nobody is left or the time is up.
extern const SystemFunction kCheckVictory;

}  // namespace phalanx
