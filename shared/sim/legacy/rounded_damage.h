#pragma once

#include "sim/core/setup.h"

namespace phalanx::legacy {

// Rules 1 rounds each factor of a blow by itself, so a blow of 20 does 19.9997.
extern const SystemFunction kApplyEffects;
extern const SystemFunction kComputeDamage;

}  // namespace phalanx::legacy
