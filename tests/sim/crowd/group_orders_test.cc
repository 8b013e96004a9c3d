#include "sim/agents/squads.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {
namespace {

constexpr const char* kHold = "order = 'hold'\n";
constexpr const char* kParade = "last_team_wins = false\n[map]\nsize = [500, 420]\n";

const Squad& SquadOf(const Battle& battle, uint32_t number) {
  return battle.Get<Squads>().squads[number];
}
uint32_t SquadCount(const Battle& battle) { return battle.Get<Squads>().squads.rows(); }

TEST(GroupOrders, ALineTurnsAsOne) {
  Battle battle(kParade + ArmyOf("red", "spearman", 600, 60, 100, "order = 'hold'\ncolumns = 100") +
                ArmyOf("red", "cavalry", 100, 45, 100, "order = 'hold'\ncolumns = 50"));
  battle.Do(
      MoveCommand(0, {0, SquadCount(battle)}, Point(200, 100), Angle::FromRaw(Angle::kTurn / 4)));
  battle.Run(100);
  EXPECT_THAT(Extent(battle, 600), testing::Pair(testing::Le(15), testing::Ge(80)));
}

TEST(GroupOrders, AnArmySentToItsFlankEndsStillAndUnmixed) {
  std::string scenario = kParade;
  for (const auto& [unit, x] : {std::pair("spearman", 74), {"archer", 66}}) {
    for (const int y : {28, 60, 92})
      scenario += ArmyOf("red", unit, 120, x, y, "order = 'stop'\ncolumns = 30");
  }
  Battle battle(scenario);
  battle.Do(MoveCommand(0, {0, 6}, Point(70, 140)));
  battle.Run(90);
  const Bodies before = battle.Get<Bodies>();
  battle.Run(1);
  const auto& squad = battle.Get<Agents>().squad;
  EXPECT_LT(
      CountOf(battle, [&](uint32_t row) { return squad[row] != squad[NeighbourOf(battle, row)]; }),
      36U);
  EXPECT_EQ(CountOf(battle, [&](uint32_t row) { return battle.At(row) != before.At(row); }), 0U);
  EXPECT_GT(SquadOf(battle, 1).centre.y, SquadOf(battle, 4).centre.y + 5_fx);
}

TEST(GroupOrders, HorseKeepsThePaceOfTheFootThatItMarchesWith) {
  Battle battle(kParade + ArmyOf("red", "spearman", 120, 35, 40, "order = 'stop'\ncolumns = 30") +
                ArmyOf("red", "cavalry", 40, 25, 40, "order = 'stop'\ncolumns = 20"));
  battle.Do(MoveCommand(0, {0, 2}, Point(232, 40)));
  const auto have_parted = [&] {
    return Distance(SquadOf(battle, 0).centre, SquadOf(battle, 1).centre) > 15;
  };
  EXPECT_EQ(battle.RunUntil(have_parted, 90), INFINITY);
  EXPECT_EQ(CountEastOf(battle, 215), 160U);
}

TEST(GroupOrders, AShortMoveIsASideStep) {
  Battle battle(kParade + ArmyOf("red", "swordsman", 200, 50, 50, "order = 'stop'\ncolumns = 40"));
  battle.Do(MoveCommand(0, {0}, Point(50, 53)));
  double walked = 0;
  for (int second = 0; second < 30; ++second) {
    const Bodies before = battle.Get<Bodies>();
    battle.Run(1);
    for (uint32_t row = 0; row < 200; ++row) walked += Distance(battle.At(row), before.At(row));
  }
  EXPECT_THAT(walked / 200, testing::DoubleNear(3, 0.5));
}

TEST(GroupOrders, SquadsPassASharedWaypointWithoutStopping) {
  Battle battle(kParade + ArmyOf("red", "swordsman", 800, 40, 100, "order = 'hold'\ncolumns = 80"));
  for (uint32_t squad = 0; squad < 4; ++squad) {
    battle.Do(MoveCommand(0, {squad}, Point(100, 100)));
    battle.Do(MoveCommand(0, {squad, 1, true}, Point(260, 100)));
  }
  battle.Run(100);
  EXPECT_GE(
      CountOf(battle,
              [&](uint32_t row) { return Distance(battle.At(row).xy(), Point(260, 100)) < 30; }),
      784U);
}

TEST(GroupOrders, AQueuedOrderStartsAfterAFight) {
  Battle battle(
      kParade + ArmyOf("red", "cavalry", 160, 180, 310, "columns = 30\ntarget = [330, 310]") +
      ArmyOf("blue", "cavalry", 500, 260, 335, "facing = 180\ncolumns = 40\ntarget = [150, 320]"));
  battle.Run(44);
  const uint32_t first = battle.Get<Agents>().squad[160].index;
  battle.Do(AttackCommand(1, {first, SquadCount(battle) - first}, Point(170, 230)));
  battle.Do(AttackCommand(1, {first, SquadCount(battle) - first, true}, Point(400, 210)));
  battle.Run(156);
  const uint32_t alive = CountOf(battle, [](uint32_t row) { return row >= 160; });
  ASSERT_GT(alive, 200U);
  EXPECT_GE(CountOf(battle, [&](uint32_t row) { return row >= 160 && battle.At(row).x > 340_fx; }),
            alive * 0.98);
}

TEST(GroupOrders, PlacesAreOnTheGoalsSideOfAWall) {
  Battle battle(kOnMap + ArmyOf("red", "swordsman", 400, 20, 60, "order = 'hold'\ncolumns = 40"),
                MapWith(160, 120, {{40, 64, 160, 66}}));
  battle.Do(MoveCommand(0, {0, SquadCount(battle)}, Point(120, 61)));
  battle.Run(90);
  EXPECT_EQ(
      CountOf(battle,
              [&](uint32_t row) { return battle.At(row).x > 90_fx && battle.At(row).y < 64_fx; }),
      400U);
}

TEST(SquadCommands, FormDrawsSquadsUpAlongALine) {
  Battle battle(kParade + ArmyOf("red", "spearman", 400, 100, 100, kHold));
  battle.Do(FormCommand(0, {0, SquadCount(battle)}, Point(80, 160), Point(160, 160)));
  battle.Run(50);
  EXPECT_TRUE(AllArrived(battle));
  EXPECT_THAT(Extent(battle), testing::Pair(testing::Le(6), testing::DoubleNear(80, 4)));
  EXPECT_EQ(CountOf(battle, [&](uint32_t row) { return std::abs(battle.YawOf(row) - 90) < 1; }),
            400U);
}

TEST(SquadCommands, FallBackKeepsFacingTheFront) {
  Battle battle(kParade + ArmyOf("red", "spearman", 100, 100, 100, kHold));
  battle.Do(FallBackCommand(0, {0}, Point(60, 100)));
  const auto has_turned = [&](uint32_t row) {
    return Direction(battle.Get<Bodies>().yaw[row]).x < 0.9_fx;
  };
  EXPECT_EQ(battle.RunUntil([&] { return CountOf(battle, has_turned) > 0; }, 40), INFINITY);
  EXPECT_LT(Distance(SquadOf(battle, 0).centre, Point(60, 100)), 0.5);
}

TEST(SquadCommands, APatrolGoesToAndFro) {
  Battle battle(kParade + ArmyOf("red", "spearman", 40, 100, 100, kHold));
  battle.Do(PatrolCommand(0, {0}, Point(150, 100)));
  for (const double x : {150, 100, 150, 100}) {
    EXPECT_LT(
        battle.RunUntil([&] { return Distance(SquadOf(battle, 0).centre, Point(x, 100)) < 6; }, 30),
        30)
        << x;
  }
}

TEST(SquadCommands, ASplitSquadTakesItsOwnOrdersAndMergesAgain) {
  Battle battle(kParade + ArmyOf("red", "spearman", 100, 100, 100, kHold) +
                ArmyOf("red", "archer", 20, 50, 100, kHold));
  EXPECT_EQ(battle.Check(SplitCommand(0, {0}, 100)), Refusal::kNotAllowed);
  EXPECT_EQ(battle.Check(MergeCommand(0, {0, 2})), Refusal::kNotAllowed);
  battle.Do(SplitCommand(0, {0}, 30));
  ASSERT_EQ(SquadCount(battle), 3U);
  battle.Do(MoveCommand(0, {2}, Point(160, 100)));
  battle.Run(30);
  battle.Reload();
  EXPECT_EQ(CountEastOf(battle, 140), 30U);

  battle.Do(MergeCommand(0, {2}));
  const uint32_t merged = battle.Get<Agents>().squad[0].index;
  EXPECT_EQ(SquadOf(battle, merged).size, 100);
  battle.Do(MoveCommand(0, {merged}, Point(220, 100)));
  battle.Run(60);
  battle.Reload();
  EXPECT_EQ(CountEastOf(battle, 210), 100U);
}

TEST(SquadCommands, AMergeOfTwoTakesInNoThirdWhenOneIsDead) {
  Battle battle(kParade + ArmyOf("red", "spearman", 600, 100, 100, kHold));
  EXPECT_EQ(battle.Check(MergeCommand(0, {0, 2})), Refusal::kNone);
  battle.Edit<Squads>().squads[0].alive = 0;
  EXPECT_EQ(battle.Check(MergeCommand(0, {0, 2})), Refusal::kNotAllowed);
}

TEST(SquadCommands, ScriptsGiveThemToGroups) {
  Battle battle(std::string("script = 'drill.script'\n") + kParade +
                    ArmyOf("red", "spearman", 100, 100, 100, "order = 'hold'\ngroup = 'guard'"),
                {{"drill.script", R"(
on start
  split guard
  wait 1
  merge guard
  form guard, (80, 140), (130, 140)
  wait 30
  fall_back guard, (105, 120)
  wait 20
  patrol guard, (105, 180)
end
)"}});
  const auto near = [&](double y) {
    return CountOf(battle,
                   [&](uint32_t row) { return std::abs(Real(battle.At(row).y) - y) < 6; }) == 100;
  };
  battle.Run(0.5);
  EXPECT_NE(battle.Get<Agents>().squad[0], battle.Get<Agents>().squad[99]);
  battle.Run(30);
  EXPECT_EQ(battle.Get<Agents>().squad[0], battle.Get<Agents>().squad[99]);
  EXPECT_TRUE(near(140));
  EXPECT_NEAR(Extent(battle).second, 49, 2);
  for (const double y : {120, 180, 120})
    EXPECT_LT(battle.RunUntil([&] { return near(y); }, 45), 45) << y;
}

TEST(SquadCommands, SplittingAndMergingLeaveALineOnItsGround) {
  Battle battle(kParade + ArmyOf("red", "swordsman", 100, 50, 100, kHold));
  for (const Command& command :
       {FormCommand(0, {0}, Point(80, 125), Point(80, 75)), SplitCommand(0, {0}),
        MergeCommand(0, {0, 2}), HoldCommand(0, {0}), SplitCommand(0, {0}), MergeCommand(0, {0})}) {
    battle.Do(command);
    battle.Run(30);
    const auto is_on_the_line = [&](uint32_t row) {
      return Abs(battle.At(row).x - 79.5_fx) < 2_fx && Abs(battle.At(row).y - 100_fx) < 27_fx;
    };
    EXPECT_EQ(CountOf(battle, is_on_the_line), 100U) << battle.tick().count;
    EXPECT_NEAR(Extent(battle).first, 49, 2) << battle.tick().count;
  }
}

TEST(SquadCommands, ALineThatIsTooShortGivesABlockAndNotAFile) {
  Battle battle(kParade + ArmyOf("red", "swordsman", 100, 50, 100, kHold));
  battle.Do(FormCommand(0, {0}, Point(100, 100.5), Point(100, 100)));
  battle.Run(40);
  EXPECT_LT(Extent(battle).second, 20);
}

TEST(SquadCommands, APointAmidScatteredSquadsCallsThemTogether) {
  Battle battle(kParade + ArmyOf("red", "swordsman", 50, 30, 30, kHold) +
                ArmyOf("red", "swordsman", 50, 270, 170, kHold));
  battle.Do(MoveCommand(0, {0, 2}, Point(150, 100)));
  battle.Run(70);
  EXPECT_EQ(
      CountOf(battle,
              [&](uint32_t row) { return Distance(battle.At(row).xy(), Point(150, 100)) < 15; }),
      100U);
}

}  // namespace

}  // namespace phalanx
