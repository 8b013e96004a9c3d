#include "math/lanewise.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

namespace phalanx {
namespace {

TEST(Lanewise, ARoughSplitIsWithinAFewPartsInTenThousandAndMirrorsExactly) {
  EXPECT_EQ(SplitRoughly({}).length, 0_fx);
  EXPECT_EQ(SplitRoughly({}).way.x, 0);
  std::mt19937 random(1);
  const auto part = [&] {
    return (static_cast<int32_t>(random() >> 2) - (1 << 29)) >> random() % 24;
  };
  for (int i = 0; i < 100'000; ++i) {
    const Vec2 v{{part() | 1}, {part()}};
    const double length = std::hypot(v.x.raw, v.y.raw);
    const RoughRay ray = SplitRoughly(v);
    ASSERT_NEAR(ray.length.raw, length, length * 4e-4 + 1);
    ASSERT_NEAR(ray.way.x / 16384.0, v.x.raw / length, 4e-4);
    ASSERT_NEAR(ray.way.y / 16384.0, v.y.raw / length, 4e-4);
    ASSERT_EQ(Along(7_fx, SplitRoughly(-v).way), -Along(7_fx, ray.way));
  }
}

TEST(Lanewise, AlongRoundsTowardsZeroAtAnySize) {
  for (const int32_t raw : {1, -1, 16383, -100'001, INT32_MAX, -INT32_MAX}) {
    for (const int32_t part : {0, 1, -3, 9999, -16384})
      EXPECT_EQ(Along(Fixed{raw}, part).raw, int64_t{raw} * part / 16384);
  }
}

TEST(Lanewise, ARoughDirectionIsWithinATenthOfADegree) {
  for (int steps = 0; steps < Angle::kTurn; ++steps) {
    const double radians = steps * 2 * std::numbers::pi / Angle::kTurn;
    const Bearing way = RoughDirection(Angle::FromRaw(steps));
    ASSERT_LT(std::hypot(way.x / 16384.0 - std::cos(radians), way.y / 16384.0 - std::sin(radians)),
              0.1 * std::numbers::pi / 180);
  }
}

}  // namespace
}  // namespace phalanx
