#pragma once

#include <cstdint>
#include <span>

#include "state/machine.h"

namespace phalanx {

// XXH3, 64 bits.
uint64_t HashBytes(std::span<const uint8_t> bytes, Simd simd = Simd::kAuto);

}  // namespace phalanx
