#include "sim/agents/squads.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {
namespace {

double ClosestPair(const Battle& battle) {
  double closest = INFINITY;
  for (uint32_t a = 0; a < battle.rows(); ++a) {
    for (uint32_t b = 0; b < a; ++b)
      closest = std::min(closest, Distance(battle.At(a), battle.At(b)));
  }
  return closest;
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

TEST(Crowds, ThreeSquadsSentToOneSpotAllComeToRest) {
  std::string scenario = kOpen;
  for (const int y : {70, 100, 130})
    scenario += ArmyOf("red", "swordsman", 200, 50, y, MoveTo(120, 100));
  Battle battle(scenario);
  battle.Run(50);
  EXPECT_TRUE(AllArrived(battle));
  EXPECT_EQ(
      CountOf(battle,
              [&](uint32_t row) { return battle.Get<Intents>().stance[row] != Stance::kIdle; }),
      0U);
  EXPECT_GT(ClosestPair(battle), 0.6);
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
  EXPECT_GT(ClosestPair(battle), 0.6);
}

}  // namespace
}  // namespace phalanx
