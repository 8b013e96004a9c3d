#pragma once

#include <cstdint>
#include <optional>

#include "bake/read/diagnostics.h"
#include "sim/content/pack.h"

namespace phalanx {

// Scales the armies so that, with the heroes, there are exactly `agents`, and scales their
// positions to keep the density. Returns the factor by which lengths grew.
std::optional<Fixed> ScaleArmies(uint32_t agents, Pack& pack, Diagnostics& diagnostics);

}  // namespace phalanx
