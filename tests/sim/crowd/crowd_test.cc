#include <fstream>

#include "sim/agents/squads.h"
#include "sim/nav/terrain.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

constexpr const char* kOpen = "[map]\nsize = [300, 200]\n";

std::string MoveTo(double x, double y) {
  return "order = 'move'\ntarget = [" + std::to_string(x) + ", " + std::to_string(y) + "]\n";
}

// 1 m cells, with a wall 2 m thick down the middle and a gap in the middle of that.
Files WallWithGap(size_t width, size_t height, size_t gap) {
  std::vector<std::string> rows(height, std::string(width, '.'));
  for (size_t y = 0; y < height; ++y) {
    if (y < (height - gap) / 2 || y >= (height + gap) / 2) rows[y].replace(width / 2 - 1, 2, "@@");
  }
  return {{"gap.map", GridOf(rows)}};
}

uint32_t CountOf(const Battle& battle, const auto& test) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < battle.rows(); ++row)
    count += battle.IsAlive(row) && test(row) ? 1 : 0;
  return count;
}

uint32_t InWalls(const Battle& battle) {
  const Terrain& terrain = battle.Get<Terrain>();
  return CountOf(
      battle, [&](uint32_t row) { return terrain.IsBlocked(terrain.CellAt(battle.At(row).xy())); });
}

bool AllArrived(const Battle& battle) {
  const Column<Squad>& squads = battle.Get<Squads>().squads;
  return std::all_of(squads.begin(), squads.end(),
                     [](const Squad& squad) { return squad.stage == Stage::kArrived; });
}

double ClosestPair(const Battle& battle) {
  double closest = INFINITY;
  for (uint32_t a = 0; a < battle.rows(); ++a) {
    for (uint32_t b = 0; b < a; ++b)
      closest = std::min(closest, Distance(battle.At(a), battle.At(b)));
  }
  return closest;
}

// How wide and deep the agents stand, across and along the x axis.
std::pair<double, double> Extent(const Battle& battle) {
  const Column<Vec2>& at = battle.Get<Bodies>().position;
  const auto [west, east] = std::ranges::minmax(at, {}, &Vec2::x);
  const auto [south, north] = std::ranges::minmax(at, {}, &Vec2::y);
  return {Real(north.y - south.y), Real(east.x - west.x)};
}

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

TEST(Crowds, FiveThousandPassASixMetreGapAndReform) {
  Battle battle(
      "[map]\nfile = 'gap.map'" + ArmyOf("red", "swordsman", 5000, 50, 70, MoveTo(170, 70)),
      WallWithGap(220, 140, 6));
  battle.Advance();
  const double seconds = battle.RunUntil(
      [&] { return (battle.tick().count % 30 == 0 && InWalls(battle) > 0) || AllArrived(battle); },
      600);
  battle.Run(40);
  EXPECT_EQ(InWalls(battle), 0U);
  // The army is 100 wide and 50 deep. Each agent should be back within its squad's 20 by 10.
  const Squads& squads = battle.Get<Squads>();
  const uint32_t in_place = CountOf(battle, [&](uint32_t row) {
    const Vec2 off =
        battle.At(row).xy() - squads.squads[battle.Get<Agents>().squad[row]].order.point;
    return Abs(off.x) < 7_fx && Abs(off.y) < 12_fx;
  });
  EXPECT_GE(in_place, 4950U);
  std::cout << in_place << " re-formed; every squad arrived after " << seconds << " s\n";
}

TEST(Crowds, TwoFriendlyCrowdsCrossInAGap) {
  for (int offset = 0; offset < 20; ++offset) {
    Battle battle("[map]\nfile = 'gap.map'" +
                      ArmyOf("red", "swordsman", 200, 25 + offset * 0.37, 30 + offset * 0.13,
                             MoveTo(80, 30)) +
                      ArmyOf("red", "swordsman", 200, 75, 30 - offset * 0.41,
                             "facing = 180\n" + MoveTo(20, 30)),
                  WallWithGap(100, 60, 4));
    const auto crossed = [&] {
      return CountOf(battle, [&](uint32_t row) {
               return (row < 200) == (battle.At(row).x > 50_fx);
             }) == 400;
    };
    EXPECT_LT(battle.RunUntil(crossed, 120), 120) << offset;
  }
}

TEST(Crowds, AnArrivedCrowdIsFullyStillWithinFiveSeconds) {
  Battle battle(kOpen + ArmyOf("red", "swordsman", 2000, 50, 60, MoveTo(150, 120)));
  const auto is_there = [](const Squad& squad) {
    return Distance(squad.centre, squad.order.point) < 1;
  };
  ASSERT_LT(battle.RunUntil(
                [&] { return std::ranges::all_of(battle.Get<Squads>().squads, is_there); }, 90),
            90);
  battle.Run(5);
  const Bodies before = battle.Get<Bodies>();
  battle.Run(3);
  EXPECT_EQ(CountOf(battle,
                    [&](uint32_t row) {
                      return battle.At(row) != before.At(row) ||
                             battle.Get<Bodies>().yaw[row] != before.yaw[row];
                    }),
            0U);
  EXPECT_GT(ClosestPair(battle), 0.6);
}

TEST(Crowds, NearlyAllOfThreeSquadsSentToOneSpotGiveUpWalkingToIt) {
  std::string scenario = kOpen;
  for (const int y : {70, 100, 130})
    scenario += ArmyOf("red", "swordsman", 200, 50, y, MoveTo(120, 100));
  Battle battle(scenario);
  battle.Run(50);
  EXPECT_TRUE(AllArrived(battle));
  EXPECT_LT(
      CountOf(battle,
              [&](uint32_t row) { return battle.Get<Intents>().stance[row] != Stance::kIdle; }),
      30U);
}

TEST(Crowds, ASquadTakesEachFormation) {
  Battle battle(kOpen + ArmyOf("red", "swordsman", 100, 100, 100, "order = 'hold'\ncolumns = 20"));
  const auto extent_in = [&](Formation formation) {
    battle.Do(FormationCommand(0, {0}, formation));
    battle.Run(15);
    return Extent(battle);
  };
  const auto about = [](double wide, double deep) {
    return testing::Pair(testing::DoubleNear(wide, 1), testing::DoubleNear(deep, 1));
  };
  EXPECT_THAT(extent_in(Formation::kColumn), about(3, 24));
  EXPECT_THAT(extent_in(Formation::kWedge), about(18, 9));
  EXPECT_THAT(extent_in(Formation::kLoose), about(38, 8));
  EXPECT_THAT(extent_in(Formation::kLine), about(19, 4));
}

TEST(Crowds, ASquadKeepsItsShapeOnTheMarchAndFollowsQueuedOrders) {
  Battle battle(kOpen + ArmyOf("red", "swordsman", 100, 30, 100, "order = 'hold'\ncolumns = 20"));
  const Squad& squad = battle.Get<Squads>().squads[0];
  battle.Do(MoveCommand(0, {0}, Point(130, 100)));
  battle.Do(MoveCommand(0, {0, 1, true}, Point(130, 160)));
  battle.Run(15);
  EXPECT_NEAR(Extent(battle).first, 19, 0.5);
  EXPECT_NEAR(Extent(battle).second, 4, 1);
  EXPECT_LT(battle.RunUntil([&] { return Distance(squad.centre, Point(130, 100)) < 3.5; }, 30), 30);
  battle.Run(40);
  EXPECT_LT(Distance(squad.centre, Point(130, 160)), 0.5);
  EXPECT_NEAR(Extent(battle).second, 19, 1);
}

TEST(Crowds, IdleFriendsGiveWayAndEnemiesBlock) {
  const std::string unarmed =
      std::string(kOpen) + "[units.post]\nanimations = 'spearman'\ntree = 'soldier'\n";
  for (const std::string team : {"red", "blue"}) {
    Battle battle(
        unarmed + ArmyOf("red", "post", 1, 80, 100.2, MoveTo(120, 100.2)) +
        ArmyOf(team, "post", 300, 100, 100, "order = 'hold'\ncolumns = 100\nspacing = 0.85"));
    battle.Run(15);
    EXPECT_EQ(battle.At(0).x > 110_fx, team == "red") << team;
  }
}

TEST(Crowds, AHeavyUnitShovesALightOneAndAHeroIsNotPushedAtAll) {
  Battle battle(std::string(kOpen) +
                "[units.heavy]\nanimations = 'spearman'\nmass = 900\n[[slot]]\nteam = 'red'\nhero "
                "= 'hero'\nat = [20, 20]" +
                ArmyOf("red", "heavy", 1, 100, 100, "order = 'hold'") +
                ArmyOf("red", "swordsman", 1, 100.4, 100, "order = 'hold'") +
                ArmyOf("red", "heavy", 1, 20.3, 20, "order = 'hold'"));
  battle.Do(JoinCommand(0, ""));
  battle.Run(1);
  EXPECT_GT(Real(battle.At(1).x) - 100.4, 5 * (100 - Real(battle.At(0).x)));
  EXPECT_GT(Distance(battle.At(0), battle.At(1)), 0.72);
  EXPECT_EQ(battle.At(3).xy(), Point(20, 20));
  EXPECT_GT(Distance(battle.At(2), battle.At(3)), 0.8);
}

TEST(Crowds, AThousandOnOneSpotSpreadOut) {
  Battle battle(kOpen +
                ArmyOf("red", "swordsman", 1000, 100, 100, "order = 'hold'\nspacing = 0.0001"));
  battle.Run(40);
  EXPECT_GT(Extent(battle).first, 20);
  const auto is_on_top_of_another = [&](uint32_t row) {
    return CountOf(battle, [&](uint32_t other) {
             return Distance(battle.At(row), battle.At(other)) < 0.3;
           }) > 1;
  };
  EXPECT_LT(CountOf(battle, is_on_top_of_another), 50U);
}

}  // namespace
}  // namespace phalanx
