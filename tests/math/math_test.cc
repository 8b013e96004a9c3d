#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "math/angle.h"
#include "math/curve.h"
#include "math/random.h"
#include "math/tick.h"

namespace phalanx {
namespace {

double Real(Fixed f) { return f.raw / 65536.0; }

TEST(Fixed, LiteralsAreTheNearestStep) {
  EXPECT_EQ((0.4_fx).raw, 26214);
  EXPECT_EQ((0.1_fx).raw, 6554);
  EXPECT_EQ((12_fx).raw, 12 * 65536);
}

TEST(Fixed, RoundsTowardsZeroOnBothSides) {
  EXPECT_EQ((Fixed{3} * 0.5_fx).raw, 1);
  EXPECT_EQ((Fixed{-3} * 0.5_fx).raw, -1);
  EXPECT_EQ((1_fx / 3_fx).raw, 21845);
  EXPECT_EQ((-1_fx / 3_fx).raw, -21845);
}

TEST(Vector, SqrtIsTheFloor) {
  EXPECT_EQ(Sqrt(0), 0U);
  EXPECT_EQ(Sqrt(99), 9U);
  EXPECT_EQ(Sqrt(100), 10U);
  EXPECT_EQ(Sqrt(UINT64_MAX), UINT32_MAX);
}

TEST(Vector, SplitAgreesWithHypotAtEveryScale) {
  for (uint64_t i = 1; i < 100'000; ++i) {
    const int shift = 2 + static_cast<int>(i % 29);
    const Vec2 v{{static_cast<int32_t>(Mix(i)) >> shift},
                 {static_cast<int32_t>(Mix(i) >> 32) >> shift}};
    const double length = std::hypot(Real(v.x), Real(v.y));
    if (length == 0) continue;
    const Ray ray = Split(v);
    ASSERT_NEAR(Real(ray.length), length, length * 2e-6 + 1e-5);
    ASSERT_NEAR(Real(ray.direction.x), Real(v.x) / length, 2e-5);
    ASSERT_NEAR(Real(ray.direction.y), Real(v.y) / length, 2e-5);
    ASSERT_EQ(Split(-v).direction, -ray.direction);
  }
}

TEST(Vector, SplitIsExactAlongAnAxis) {
  for (int32_t raw = 1; raw < 500'000'000; raw += raw / 50 + 1) {
    ASSERT_EQ(Split({{raw}, {}}).direction, (Vec2{1_fx, 0_fx})) << raw;
  }
  EXPECT_EQ(Split({}).direction, Vec2{});
}

TEST(Angle, DirectionAndAngleOfAgreeWithTrigonometry) {
  for (int32_t steps = 0; steps < Angle::kTurn; ++steps) {
    const double radians = steps * 2 * std::numbers::pi / Angle::kTurn;
    const Vec2 v = Direction(Angle::FromRaw(steps));
    ASSERT_NEAR(Real(v.x), std::cos(radians), 1e-5);
    ASSERT_NEAR(Real(v.y), std::sin(radians), 1e-5);
    ASSERT_LE(std::abs(TurnBetween(AngleOf(v * 100), Angle::FromRaw(steps))), 1);
  }
}

TEST(Angle, AnExactHalfTurnIsClockwise) {
  for (const Fixed degrees : {0_fx, 90_fx, 180_fx, 270_fx}) {
    EXPECT_EQ(TurnBetween(Angle::FromDegrees(degrees), Angle::FromDegrees(degrees + 180_fx)),
              -32768);
  }
  EXPECT_EQ(AngleOf({-1_fx, 0_fx}).raw, 32768);
}

TEST(Angle, TurnsAcrossZeroByTheShortWay) {
  EXPECT_EQ(TurnTowards(Angle{65500}, Angle{100}, 50).raw, 14);
  EXPECT_EQ(Lerp(Angle::FromDegrees(-45_fx), Angle::FromDegrees(45_fx), 0.5_fx).raw, 0);
}

TEST(TickRate, SharesAddUpToTheYieldEverySecond) {
  for (const int32_t per_second : {10, 30, 77, 120}) {
    int32_t total = 0;
    for (int32_t i = 0; i < per_second; ++i) total += TickRate{per_second}.Share(1000, Tick{5} + i);
    EXPECT_EQ(total, 1000);
  }
}

TEST(Curve, JoinsItsKeysAndIsLevelBeyondThem) {
  const CurveKey keys[] = {{0.25_fx, 2_fx}, {0.75_fx, 4_fx}};
  EXPECT_EQ(Evaluate(keys, 0_fx, {}), 2_fx);
  EXPECT_EQ(Evaluate(keys, 0.5_fx, {}), 3_fx);
  EXPECT_EQ(Evaluate(keys, 1_fx, {}), 4_fx);
  EXPECT_EQ(Area(keys, 1_fx), int64_t{3} << 32);  // 0.5 + 1.5 + 1
  EXPECT_EQ(Area({}, 0.5_fx), int64_t{1} << 31);
}

TEST(RandomStream, AZeroSeedGivesThePublishedVectors) {
  RandomStream draws = RandomStream::FromSeed(0);
  for (const uint32_t state : {0x39E226E6U, 0xE2CC0909U, 0x134AE648U, 0xEFB03053U}) {
    EXPECT_EQ(draws.Draw(), state);
  }
  RandomStream picks = RandomStream::FromSeed(0);
  for (const uint32_t pick : {22U, 88U, 7U, 93U}) EXPECT_EQ(picks.Pick(100), pick);
}

TEST(Crc32, GivesTheStandardCheckValue) { EXPECT_EQ(Crc32("123456789"), 0xCBF43926); }

TEST(Dice, EveryArgumentChangesTheRollAndRollsAreEven) {
  constexpr Purpose kA("a");
  const Dice dice{1, Tick{2}};
  const uint32_t roll = dice.Roll(3, kA, 4);
  EXPECT_NE(roll, (Dice{2, Tick{2}}.Roll(3, kA, 4)));
  EXPECT_NE(roll, (Dice{1, Tick{3}}.Roll(3, kA, 4)));
  EXPECT_NE(roll, dice.Roll(4, kA, 4));
  EXPECT_NE(roll, dice.Roll(3, Purpose("b"), 4));
  EXPECT_NE(roll, dice.Roll(3, kA, 5));
  int below = 0;
  for (uint32_t agent = 0; agent < 40'000; ++agent) {
    below += dice.Fraction(agent, kA) < 0.25_fx ? 1 : 0;
  }
  EXPECT_NEAR(below, 10'000, 350);  // Four standard deviations.
}

}  // namespace
}  // namespace phalanx
