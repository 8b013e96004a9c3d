#include <fstream>

#include "sim/agents/squads.h"
#include "sim/nav/navigation.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {
namespace {

TEST(Routes, ALoneAgentIsWithinFivePercentOfTheOptimumOnRealMaps) {
  for (const char* name : {"maps/cities/Berlin_0_256.map", "maps/rooms/32room_000.map"}) {
    const std::string path = DataFile(name);
    if (path.empty()) GTEST_SKIP() << name << " is not in PHALANX_TEST_DATA";
    struct Case {
      int from_x, from_y, to_x, to_y;
      double optimum;
    };
    std::vector<Case> cases;
    std::ifstream scen(path + ".scen");
    std::string word;
    scen >> word >> word;
    for (Case c{}; scen >> word >> word >> word >> word >> c.from_x >> c.from_y >> c.to_x >>
                   c.to_y >> c.optimum;)
      cases.push_back(c);
    ASSERT_GE(cases.size(), 100U);

    Battle battle("time_limit = 100000\n[map]\nfile = '" + path + "'" +
                  ArmyOf("red", "swordsman", 1, 5, 5));
    const double height = battle.pack().map[0].rows;
    double worst = 0;
    for (size_t i = 0; i < 100; ++i) {
      const Case& c = cases[i * cases.size() / 100];
      const Vec2 goal = Point(c.to_x + 0.5, height - c.to_y - 0.5);
      Vec2 at = battle.Edit<Bodies>().position[0] = Point(c.from_x + 0.5, height - c.from_y - 0.5);
      battle.Edit<Bodies>().velocity[0] = battle.Edit<Intents>().velocity[0] = {};
      battle.Do(MoveCommand(0, {0}, goal));
      double walked = 0;
      const auto is_there = [&] {
        walked += Distance(std::exchange(at, battle.At(0).xy()), battle.At(0).xy());
        return Distance(at, goal) < 0.3;
      };
      ASSERT_LT(battle.RunUntil(is_there, c.optimum + 5), INFINITY)
          << name << " case " << i << " ends at " << testing::PrintToString(at);
      worst = std::max(worst, (walked + Distance(at, goal)) / c.optimum);
    }
    EXPECT_LE(worst, 1.05) << name;
    std::cout << name << ": the longest path is " << worst << " of the optimum\n";
  }
}

TEST(Routes, AnUnreachableGoalLeadsToTheNearestReachablePoint) {
  Battle battle("[map]\nfile = 'gap.map'" + ArmyOf("red", "swordsman", 1, 5, 5, MoveTo(50, 30)),
                WallWithGap(60, 40, 0));
  ASSERT_LT(battle.RunUntil([&] { return battle.tick().count > 1 && AllArrived(battle); }, 30), 30);
  EXPECT_LT(Distance(battle.At(0).xy(), Point(28.5, 30.5)), 0.3);
}

TEST(Routes, AShutGateIsAWallAndAnOpenOneAWay) {
  Battle battle(
      "[map]\nfile = 'gap.map'\n[[gate]]\nname = 'g'\nfrom = [29, 17]\nto = [31, 23]\nteam = "
      "'red'" +
          ArmyOf("red", "swordsman", 60, 10, 10, MoveTo(50, 20)),
      WallWithGap(60, 40, 6));
  const auto through = [&] {
    return CountOf(battle, [&](uint32_t row) { return battle.At(row).x > 30_fx; });
  };
  battle.Run(20);
  EXPECT_EQ(through(), 0U);
  battle.Do(GateCommand(0, 0, true));
  battle.Do(MoveCommand(0, {0}, Point(50, 20)));
  battle.RunUntil([&] { return through() >= 20; }, 20);
  battle.Do(GateCommand(0, 0, false));
  EXPECT_EQ(InWalls(battle), 0U);
  const uint32_t before = through();
  battle.Run(5);
  EXPECT_EQ(through(), before);
  EXPECT_LT(before, 60U);
  battle.Do(GateCommand(0, 0, true));
  battle.Do(MoveCommand(0, {0}, Point(50, 20)));
  battle.Run(20);
  EXPECT_EQ(through(), 60U);
}

TEST(Routes, TwoHundredSquadsOrderedAtOnceAllSetOffWithinASecond) {
  Battle battle("[map]\nfile = 'gap.map'" +
                    ArmyOf("red", "swordsman", 20000, 120, 256, "order = 'hold'\nsquad_size = 100"),
                WallWithGap(512, 512, 6));
  battle.Run(0.2);
  const Column<Squad>& squads = battle.Get<Squads>().squads;
  ASSERT_GE(squads.size(), 200U);
  std::vector<Command> orders;
  orders.reserve(200);
  for (uint32_t squad = 0; squad < 200; ++squad)
    orders.push_back(MoveCommand(0, {squad}, Point(300 + squad, 10 + squad * 2)));
  battle.Advance(orders);
  battle.Run(1 - 1.0 / 30);
  for (uint32_t squad = 0; squad < 200; ++squad) {
    uint32_t walking = 0;
    for (const uint32_t row : squads[squad].members())
      walking += battle.Get<Intents>().stance[row] == Stance::kMoving ? 1 : 0;
    EXPECT_GT(walking, squads[squad].size / 2) << squad;
  }
}

TEST(Routes, ABodyUsesOnlyGapsThatItFits) {
  Battle battle(std::string(kOnMap) + "[units.cavalry]\nradius = 2\nspeed = 4\nmass = 4000" +
                    ArmyOf("red", "cavalry", 6, 20, 25.5, MoveTo(80, 25.5)),
                MapWith(100, 80, {{46, 0, 54, 25}, {46, 26, 54, 55}, {46, 65, 54, 80}}));
  const auto is_in_the_slit = [&](uint32_t row) {
    return Abs(battle.At(row).x - 50_fx) < 4_fx && battle.At(row).y < 40_fx;
  };
  EXPECT_EQ(battle.RunUntil([&] { return CountOf(battle, is_in_the_slit) > 0; }, 60), INFINITY);
  EXPECT_EQ(CountEastOf(battle, 60), 6U);
}

TEST(Routes, EachPartOfASquadThatAGateCutsFindsItsOwnWay) {
  Battle battle(
      std::string(kOnMap) +
          "[[gate]]\nname = 'g'\nfrom = [59, 26]\nto = [61, 34]\nteam = 'red'\nopen = true" +
          ArmyOf("red", "swordsman", 200, 30, 30, MoveTo(95, 30)),
      WallWithGap(120, 60, 8));
  battle.RunUntil([&] { return CountEastOf(battle, 61) >= 130; }, 30);
  battle.Do(GateCommand(0, 0, false));
  battle.Run(6);
  const uint32_t outside = 200 - CountEastOf(battle, 60);
  ASSERT_GT(outside, 10U);
  battle.Do(MoveCommand(0, {0}, Point(18, 30)));
  battle.Run(50);
  EXPECT_EQ(
      CountOf(battle,
              [&](uint32_t row) { return Distance(battle.At(row).xy(), Point(18, 30)) < 15; }),
      outside);
}

TEST(Routes, SquadsRerouteByThemselvesWhenAWayOpensOrShuts) {
  const std::string scenario =
      std::string(kOnMap) +
      "[[gate]]\nname = 'g'\nfrom = [59, 16]\nto = [61, 24]\nteam = 'red'\nopen = true" +
      ArmyOf("red", "swordsman", 100, 15, 20, MoveTo(100, 20));
  const Files one_way = MapWith(120, 120, {{59, 0, 61, 16}, {59, 24, 61, 120}});
  const Files two_ways = MapWith(120, 120, {{59, 0, 61, 16}, {59, 24, 61, 100}});

  Battle waiting(scenario, one_way);
  waiting.Do(GateCommand(0, 0, false));
  waiting.Run(40);
  EXPECT_EQ(CountEastOf(waiting, 60), 0U);
  waiting.Do(GateCommand(0, 0, true));
  waiting.Run(40);
  EXPECT_EQ(CountEastOf(waiting, 85), 100U);

  Battle turned_away(scenario, two_ways);
  turned_away.Run(3);
  turned_away.Do(GateCommand(0, 0, false));
  turned_away.Run(100);
  EXPECT_EQ(CountEastOf(turned_away, 85), 100U);
}

TEST(Routes, AnUnreachableGoalCostsNoMoreThanAReachableOne) {
  const auto work_with_gap = [](int gap) {
    Battle battle(kOnMap + ArmyOf("red", "swordsman", 1, 100, 900, "order = 'hold'"),
                  WallWithGap(1024, 1024, gap));
    const WalkGrid grid(battle.Get<Terrain>(), battle.pack().units[battle.Get<Agents>().unit[0]]);
    auto& navigation = battle.Edit<Navigation>();
    const Vec2 from = Point(100, 900);
    navigation.work = 0;
    navigation.FindPath(grid, from, navigation.NearestReachable(grid, from, Point(950, 900)));
    return navigation.work;
  };
  const uint32_t reachable = work_with_gap(6);
  ASSERT_GT(reachable, 0U);
  EXPECT_LE(work_with_gap(0), reachable);
}

TEST(Routes, MeleeTroopsTakeTheRampToAnEnemyOnTheCliffAboveThem) {
  Pack pack = Bake("last_team_wins = false\n[map]\nsize = [100, 80]" +
                   ArmyOf("red", "swordsman", 150, 42, 20, "order = 'attack'") +
                   ArmyOf("blue", "spearman", 30, 52.5, 20, "order = 'hold'\nfacing = 180"));
  RaiseGround(pack, [](double x, double y) {
    return y >= 56 && y < 64 ? std::clamp((x - 34) / 4, 0.0, 4.0) : x >= 50 ? 4 : 0;
  });
  Battle battle(pack);
  battle.Run(90);
  EXPECT_LE(CountOf(battle, [&](uint32_t row) { return row < 150 && battle.At(row).z < 3.9_fx; }),
            10U);
}

TEST(Routes, AnAttackOnAPointBehindAGateGoesOnWhenItOpensAndFormsUpThere) {
  Battle battle(std::string(kOnMap) +
                    "[[gate]]\nname = 'g'\nfrom = [59, 28]\nto = [61, 32]\nteam = 'red'" +
                    ArmyOf("red", "cavalry", 40, 25, 30, "order = 'attack'\ntarget = [100, 30]"),
                WallWithGap(120, 60, 4));
  battle.Run(30);
  battle.Do(GateCommand(0, 0, true));
  battle.Run(60);
  EXPECT_EQ(CountEastOf(battle, 94), 40U);
}

TEST(Routes, AMoveGivesUpOnAGapThatTheEnemyHolds) {
  Battle battle(
      std::string(kOnMap) + "[units.spearman]\nhealth = 10000\ntree = 'none'" +
          ArmyOf("red", "swordsman", 100, 25, 30, MoveTo(100, 30)) +
          ArmyOf("blue", "spearman", 30, 60, 30, "order = 'hold'\ncolumns = 4\nspacing = 0.85"),
      MapWith(120, 80, {{55, 0, 65, 28}, {55, 32, 65, 53}, {55, 58, 65, 80}}));
  battle.Run(100);
  EXPECT_EQ(CountEastOf(battle, 90), 100U);
}

// With cells of 4 m, the attackers, the first door and the enemy are all in one tile.
TEST(Routes, AttackersGoRoundByAnotherDoorWhileFriendsFightInTheFirst) {
  Battle battle(
      std::string(kOnMap) +
          "cell_size = 4\n[units.spearman]\nhealth = 10000\nmass = 900\nstrength = 0" +
          ArmyOf("red", "swordsman", 600, 16, 14, "order = 'attack'\nsquad_size = 100") +
          ArmyOf("blue", "spearman", 100, 46, 14, "order = 'hold'\nfacing = 180\nspacing = 0.85"),
      MapWith(24, 24, {{9, 0, 10, 3}, {9, 4, 10, 20}, {9, 21, 10, 24}}));
  const auto has_gone_round = [&](uint32_t row) {
    return battle.At(row).x > 40_fx && battle.At(row).y > 40_fx;
  };
  EXPECT_LT(battle.RunUntil([&] { return CountOf(battle, has_gone_round) >= 50; }, 90), 90);
}

}  // namespace

}  // namespace phalanx
