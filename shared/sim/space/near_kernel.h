#pragma once

#include <cstdint>
#include <span>

#include "math/fixed.h"
#include "state/machine.h"

namespace phalanx {

// The broad phase of collision works in 16 bits, so that AVX2 tests 16 agents at once. The unit is
// 1/4096 m, and positions wrap every 16 m: far agents may be marked, but no near one is missed.
constexpr int16_t ToNear(Fixed metres) { return static_cast<int16_t>(metres.raw >> 4); }

constexpr uint32_t kNearWidth = 16;

// Each has kNearWidth spare entries at its end.
struct NearColumns {
  const int16_t* x;
  const int16_t* y;
  const int16_t* radius;
};

// One agent against the kNearWidth agents from `first`, a bit each.
struct NearTest {
  uint32_t self;
  uint32_t first;
  uint32_t bits;
};

// Clears the bit of each agent whose edge is certainly further than `margin` from that of `self`.
void KeepNear(NearColumns columns, int16_t margin, std::span<NearTest> tests, Simd simd);

}  // namespace phalanx
