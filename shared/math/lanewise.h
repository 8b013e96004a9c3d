#pragma once

#include <algorithm>
#include <cstdint>

#include "math/angle.h"

// Geometry for loops over whole columns. It uses only 32-bit products and no table or branch, so a
// compiler does eight agents at once. It is good to a few parts in 10,000, and mirrors exactly.

namespace phalanx {

// A vector no longer than one, in Q14.
struct Bearing {
  static constexpr int32_t kOne = 1 << 14;

  int32_t x = 0;
  int32_t y = 0;
};

constexpr int32_t WithSignOf(int32_t sign, int32_t size) { return sign < 0 ? -size : size; }
constexpr int32_t Magnitude(int32_t value) { return WithSignOf(value, value); }

// A Fixed times one part of a Bearing, towards zero.
constexpr Fixed Along(Fixed length, int32_t part) {
  const int32_t size = Magnitude(length.raw);
  const int32_t share = Magnitude(part);
  return {WithSignOf(length.raw ^ part, (size >> 14) * share + ((size & 16383) * share >> 14))};
}
constexpr Vec2 Along(Fixed length, Bearing way) {
  return {Along(length, way.x), Along(length, way.y)};
}
constexpr Fixed Dot(Vec2 v, Bearing way) { return Along(v.x, way.x) + Along(v.y, way.y); }

struct RoughRay {
  Bearing way;  // Zero for a vector of no length.
  Fixed length;
};

// Split, for a vector of under 16,384 on each axis.
constexpr RoughRay SplitRoughly(Vec2 v) {
  const auto wide_x = static_cast<uint32_t>(Magnitude(v.x.raw));
  const auto wide_y = static_cast<uint32_t>(Magnitude(v.y.raw));
  // A binary search for the shift that brings the larger part to between 1 and 2, in Q30.
  uint32_t top = wide_x | wide_y;
  uint32_t shift = 0;
  const auto raise = [&](uint32_t bits) {
    const uint32_t step = top >> (31 - bits) == 0 ? bits : 0;
    top <<= step;
    shift += step;
  };
  raise(16), raise(8), raise(4), raise(2), raise(1);
  const uint32_t x = wide_x << shift >> 16;
  const uint32_t y = wide_y << shift >> 16;

  // The inverse root of a square from 1 to 8, in Q15: a parabola, and then Newton's method.
  const uint32_t square = (x * x + y * y) >> 14;
  uint32_t inverse = 36900 - ((7150 - (square * 510 >> 14)) * square >> 14);
  const auto refine = [&] {
    const uint32_t one = (inverse * inverse >> 16) * square >> 13;
    inverse = (inverse * (3 * 32768 - one) + 32768) >> 16;
  };
  refine(), refine();
  const auto part = [&](Fixed whole, uint32_t size) {
    return WithSignOf(whole.raw,
                      static_cast<int32_t>(std::min((size * inverse + 16384) >> 15, 16384U)));
  };
  return {{part(v.x, x), part(v.y, y)}, Fixed::FromRaw(square * inverse << 1 >> shift)};
}

// Direction, to a tenth of a degree.
constexpr Bearing RoughDirection(Angle angle) {
  // A parabola through each half wave, and then a blend with its square.
  const auto sine = [](int32_t steps) {
    const int32_t within = steps & 32767;
    const int32_t arc = within * (32768 - within) >> 14;
    const int32_t size = arc - ((arc - (arc * arc >> 14)) * 3686 >> 14);
    return (steps & 32768) != 0 ? -size : size;
  };
  return {sine(angle.raw + Angle::kTurn / 4), sine(angle.raw)};
}

}  // namespace phalanx
