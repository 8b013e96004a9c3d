#include "sim/agents/squads.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {
namespace {

// 1,500 agents go through a wall 4 m thick, by gaps that lie to one side of their way.
Battle ArmyBefore(const std::vector<Patch>& gaps, int tick_rate = 30) {
  std::vector<Patch> patches = {{100, 0, 104, 160}};
  patches.insert(patches.end(), gaps.begin(), gaps.end());
  return Battle("tick_rate = " + std::to_string(tick_rate) + "\n" + kOnMap +
                    ArmyOf("red", "swordsman", 1500, 50, 70, MoveTo(170, 70)),
                MapWith(220, 160, patches));
}

double SecondsUntilPast(Battle& battle, double x, uint32_t agents) {
  return battle.RunUntil([&] { return CountEastOf(battle, x) >= agents; }, 300);
}

TEST(Flow, GrowsWithTheWidthOfAGap) {
  double narrower = 0;
  for (const int width : {4, 8, 16, 32}) {
    Battle battle = ArmyBefore({{100, 140 - width, 104, 140, '.'}});
    SecondsUntilPast(battle, 104, 150);
    const double flow = 1200 / SecondsUntilPast(battle, 104, 1350);
    EXPECT_GE(flow, 1.2 * width) << width;
    EXPECT_GT(flow, std::exchange(narrower, flow)) << width;
  }
}

TEST(Flow, AnArmyUsesASecondGapWhenTheFirstIsChoked) {
  Battle battle = ArmyBefore({{100, 68, 104, 72, '.'}, {100, 120, 104, 124, '.'}});
  std::vector<bool> by_the_second(1500);
  const auto all_through = [&] {
    for (uint32_t row = 0; row < 1500; ++row) {
      if (Within(battle.At(row).xy() - Point(102, 122), 3_fx)) by_the_second[row] = true;
    }
    return CountEastOf(battle, 104) == 1500;
  };
  EXPECT_LT(battle.RunUntil(all_through, 200), 200);
  EXPECT_GT(std::ranges::count(by_the_second, true), 300);
}

TEST(Flow, AnArmyRoundsACornerOnABroadFront) {
  Battle battle(kOnMap + ArmyOf("red", "swordsman", 1000, 40, 40, MoveTo(125, 40)),
                MapWith(160, 150, {{80, 0, 84, 80}}));
  EXPECT_LE(SecondsUntilPast(battle, 84, 950), 60);
}

TEST(Flow, TheTickRateChangesArrivalTimesByUnderATenth) {
  std::vector<double> seconds;
  for (const int tick_rate : {10, 30, 120}) {
    Battle battle = ArmyBefore({{100, 100, 104, 112, '.'}}, tick_rate);
    seconds.push_back(SecondsUntilPast(battle, 140, 1425));
  }
  const auto [least, most] = std::ranges::minmax(seconds);
  EXPECT_LT(most, least * 1.1) << testing::PrintToString(seconds);
}

TEST(Flow, OpposedArmiesSwapSidesThroughOneGap) {
  for (const double y : {50, 51, 62}) {
    Battle battle(kOnMap + ArmyOf("red", "swordsman", 600, 50, 50, MoveTo(150, 50)) +
                      ArmyOf("red", "swordsman", 600, 150, y, "facing = 180\n" + MoveTo(50, 50)),
                  MapWith(200, 100, {{95, 0, 105, 47}, {95, 53, 105, 100}}));
    const auto is_through = [&](uint32_t row) {
      return row < 600 ? battle.At(row).x > 105_fx : battle.At(row).x < 95_fx;
    };
    EXPECT_LT(battle.RunUntil([&] { return CountOf(battle, is_through) == 1200; }, 240), 240) << y;
  }
}

TEST(Flow, FriendsWhoPassInACorridorHardlyOverlap) {
  Battle battle(kOnMap + ArmyOf("red", "swordsman", 100, 22, 20, MoveTo(82, 20)) +
                    ArmyOf("red", "swordsman", 100, 78, 20, "facing = 180\n" + MoveTo(18, 20)),
                MapWith(100, 40, {{40, 0, 60, 18}, {40, 22, 60, 40}}));
  const auto overlaps_by_half = [&](uint32_t row) {
    return Distance(battle.At(row), battle.At(NeighbourOf(battle, row))) < 0.4;
  };
  for (int second = 2; second <= 90; second += 2) {
    battle.Run(2);
    ASSERT_LE(CountOf(battle, overlaps_by_half), 4U) << second;
  }
  EXPECT_EQ(CountOf(battle,
                    [&](uint32_t row) {
                      return row < 100 ? battle.At(row).x > 60_fx : battle.At(row).x < 40_fx;
                    }),
            200U);
}

TEST(Flow, NobodyIsPushedOffACauseway) {
  Pack pack =
      Bake("[map]\nsize = [150, 80]" + ArmyOf("red", "swordsman", 600, 30, 40, MoveTo(120, 40)));
  RaiseGround(pack,
              [](double x, double y) { return x >= 60 && x < 90 && (y < 37 || y >= 43) ? 0 : 6; });
  Battle battle(pack);
  EXPECT_LT(SecondsUntilPast(battle, 90, 600), 180);
  EXPECT_EQ(CountOf(battle, [&](uint32_t row) { return battle.At(row).z < 5_fx; }), 0U);
}

TEST(Flow, SwordsmenGetPastTheirOwnArchers) {
  Battle battle(
      "last_team_wins = false\n[map]\nsize = [160, 100]\n[units.spearman]\ntree = 'none'\nhealth = "
      "10000" +
      ArmyOf("red", "swordsman", 200, 20, 50, "order = 'attack'") +
      ArmyOf("red", "archer", 200, 35, 50, "order = 'attack'") +
      ArmyOf("blue", "spearman", 100, 110, 50, "order = 'hold'\nfacing = 180"));
  battle.Run(60);
  const auto has_closed = [&](uint32_t row) {
    return row < 200 && CountOf(
                            battle,
                            [&](uint32_t enemy) {
                              return enemy >= 400 &&
                                     Distance(battle.At(row), battle.At(enemy)) < 12;
                            }) > 0;
  };
  EXPECT_GE(CountOf(battle, has_closed), 180U);
}

TEST(Flow, FriendsWhoMeetInAPassageWithRoomForOneStillPass) {
  for (const auto& [unit, width] : {std::pair("swordsman", 1), {"cavalry", 2}}) {
    Battle battle(kOnMap + ArmyOf("red", unit, 40, 25, 30, MoveTo(100, 30)) +
                      ArmyOf("red", unit, 40, 100, 30, "facing = 180\n" + MoveTo(25, 30)),
                  MapWith(130, 60, {{55, 0, 70, 30}, {55, 30 + width, 70, 60}}));
    const auto is_through = [&](uint32_t row) {
      return row < 40 ? battle.At(row).x > 90_fx : battle.At(row).x < 35_fx;
    };
    EXPECT_LT(battle.RunUntil([&] { return CountOf(battle, is_through) == 80; }, 200), 200) << unit;
  }
}

}  // namespace

}  // namespace phalanx
