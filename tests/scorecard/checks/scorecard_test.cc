// The quick part of `./dev scorecard`.

#include <gtest/gtest.h>

#include <cstdlib>

#include "tests/scorecard/cases/score.h"

namespace phalanx::scorecard {
namespace {

const Grounds& GroundsOfRules2() {
  const char* data = std::getenv("PHALANX_TEST_DATA");
  static const Grounds grounds = Grounds::Bake(2, data != nullptr ? data : "");
  return grounds;
}

class Marches : public testing::TestWithParam<int> {};

TEST_P(Marches, NearlyAllArriveAndNobodyEntersAWall) {
  const auto kind = static_cast<Kind>(GetParam());
  const Pack* ground = GroundsOfRules2().For(kind);
  if (ground == nullptr) GTEST_SKIP() << "its map is not in PHALANX_TEST_DATA";
  Score sum;
  for (uint32_t seed = 0; seed < 6; ++seed) {
    const Score score = ScoreMarch(MakeMarch(*ground, kind, seed));
    sum.agents += score.agents;
    sum.arrived += score.arrived;
    sum.stalled += score.stalled;
    sum.in_walls += score.in_walls;
  }
  EXPECT_GE(sum.arrived, 0.995 * sum.agents);
  EXPECT_LT(sum.stalled, 0.005 * sum.agents);
  EXPECT_EQ(sum.in_walls, 0U);
}

INSTANTIATE_TEST_SUITE_P(Scorecard, Marches, testing::Range<int>(0, kKindNames.size()),
                         [](const auto& kind) { return kKindNames[kind.param]; });

TEST(Battles, ArmiesFromSlantingStartsMeetOnABroadFront) {
  EXPECT_GE(ScoreBattle(MakeBattle(GroundsOfRules2().open, 0), 120).contact, 0.1);
}

TEST(Battles, ArmiesInTownsFightOnABroadFrontAndAtSeveralDoors) {
  const Grounds& grounds = GroundsOfRules2();
  if (!grounds.berlin || !grounds.rooms) GTEST_SKIP() << "the maps are not in PHALANX_TEST_DATA";
  EXPECT_GE(ScoreBattle(MakeBattle(*grounds.berlin, 0), 150).contact, 0.1);
  EXPECT_GE(ScoreBattle(MakeBattle(*grounds.rooms, 0), 240).fights, 2U);
}

TEST(Battles, InTownsTheyEndWithinTenMinutesAndTheCommanderWins) {
  const Grounds& grounds = GroundsOfRules2();
  if (!grounds.berlin || !grounds.rooms) GTEST_SKIP() << "the maps are not in PHALANX_TEST_DATA";
  for (const Pack* ground : {&*grounds.berlin, &*grounds.rooms}) {
    const Pack pack = MakeBattle(*ground, 0);
    EXPECT_LE(PlayToTheEnd(pack, 1, std::nullopt).seconds, 600U);
    for (const uint32_t side : {0U, 1U}) EXPECT_EQ(PlayToTheEnd(pack, 1, side).winner, side);
  }
}

}  // namespace
}  // namespace phalanx::scorecard
