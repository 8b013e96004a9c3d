#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/state.h"

namespace phalanx {

// A slot's hero as CaptureHero gives it, or no bytes if it has none in the world.
std::vector<uint8_t> HeroOf(const State& state, uint16_t slot);

}  // namespace phalanx
