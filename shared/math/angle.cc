#include "math/angle.h"

#include <algorithm>
#include <array>

namespace phalanx {
namespace {

constexpr int32_t kQuarter = Angle::kTurn / 4;
constexpr int64_t kQ30 = int64_t{1} << 30;
constexpr int64_t kHalfPiQ30 = 1686629713;

// The sine of part/whole of a quarter turn, in Q30, from its Taylor series.
constexpr int64_t SeriesSine(int64_t part, int64_t whole) {
  const int64_t x = kHalfPiQ30 * part / whole;
  int64_t sum = 0;
  for (int64_t term = x, n = 2; term != 0; n += 2) {
    sum += term;
    term = -(term * x / kQ30) * x / kQ30 / (n * (n + 1));
  }
  return sum;
}

// Both tables have a spare last entry, so that interpolating at the very end needs no test.
constexpr auto kSines = [] {
  std::array<int32_t, 514> sines{};
  for (int i = 0; i < 514; ++i) sines[i] = static_cast<int32_t>(SeriesSine(i, 512));
  return sines;
}();

// Entry i is atan(i / 128) in sixteenths of a step, found by bisection.
constexpr auto kArcTangents = [] {
  constexpr int64_t kWhole = int64_t{kQuarter} * 16;
  std::array<int32_t, 130> angles{};
  for (int i = 0; i < 130; ++i) {
    for (int32_t bit = kWhole / 2; bit != 0; bit /= 2) {
      const int32_t guess = angles[i] + bit;
      if (SeriesSine(guess, kWhole) * 128 <= SeriesSine(kWhole - guess, kWhole) * i) {
        angles[i] = guess;
      }
    }
  }
  return angles;
}();

// `steps` is from 0 to a quarter turn.
constexpr Fixed Sine(int32_t steps) {
  const int32_t low = kSines[steps / 32];
  const int32_t q30 = low + (kSines[steps / 32 + 1] - low) * (steps % 32) / 32;
  return {(q30 + (1 << 13)) >> 14};
}

constexpr Vec2 UnitVector(Angle angle) {
  const int32_t steps = angle.raw % kQuarter;
  Vec2 v{Sine(kQuarter - steps), Sine(steps)};
  if ((angle.raw & kQuarter) != 0) v = {-v.y, v.x};
  return (angle.raw & (2 * kQuarter)) != 0 ? -v : v;
}

}  // namespace

constinit const std::array<Vec2, 256> kCoarseDirections = [] {
  std::array<Vec2, 256> directions;
  for (int i = 0; i < 256; ++i) directions[i] = UnitVector(Angle::FromRaw(i * 256));
  return directions;
}();

Vec2 Direction(Angle angle) { return UnitVector(angle); }

Angle AngleOf(Vec2 v) {
  const int64_t x = v.x.raw < 0 ? -int64_t{v.x.raw} : v.x.raw;
  const int64_t y = v.y.raw < 0 ? -int64_t{v.y.raw} : v.y.raw;
  if (x == 0 && y == 0) return {};
  const auto slope = static_cast<int32_t>((std::min(x, y) << 17) / std::max(x, y));
  const int32_t low = kArcTangents[slope >> 10];
  int32_t steps = (low + (kArcTangents[(slope >> 10) + 1] - low) * (slope & 1023) / 1024 + 8) / 16;
  if (y > x) steps = kQuarter - steps;
  if (v.x.raw < 0) steps = 2 * kQuarter - steps;
  return Angle::FromRaw(v.y.raw < 0 ? -steps : steps);
}

}  // namespace phalanx
