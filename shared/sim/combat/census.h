#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Twice a second, takes stock of each squad's members: who is fighting, which way its front is
// turning, how tired it is, whether it has ammunition, and what each other team sees of it.
extern const SystemFunction kTakeCensus;

// Gives new squads their condition.
extern const SystemFunction kStartConditions;

}  // namespace phalanx
