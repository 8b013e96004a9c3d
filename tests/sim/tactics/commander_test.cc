#include "sim/agents/squad_plans.h"
#include "tests/sim/tactics/field.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

std::string Slots(const std::string& red, const std::string& blue = "none") {
  return "slot = [{ team = 'red', commander = '" + red + "' }, { team = 'blue', commander = '" +
         blue + "' }]\n";
}

// Squads of spears, swords, swords, swords, bows and horse, one behind another.
std::string MixedArmy(const std::string& team, double x, const std::string& more = "") {
  const double back = team == "red" ? -1 : 1;
  const std::string keys = (team == "red" ? "" : kWest) + more + Columns(20);
  return ArmyOf(team, "spearman", 80, x, 100, keys) +
         ArmyOf(team, "swordsman", 80, x + back * 5, 100, keys) +
         ArmyOf(team, "swordsman", 80, x + back * 10, 100, keys) +
         ArmyOf(team, "swordsman", 80, x + back * 15, 100, keys) +
         ArmyOf(team, "archer", 80, x + back * 20, 100, keys) +
         ArmyOf(team, "cavalry", 40, x + back * 26, 100, keys);
}

TEST(Commander, BeatsAPlainAttackFromEitherSideWithOrWithoutFog) {
  const auto play = [](const std::string& slots, const std::string& fog) {
    return PlaySeeds(Bake(Plain(slots + fog) + MixedArmy("red", 80) + MixedArmy("blue", 220)), 10);
  };
  for (const std::string fog : {"fog = false", "fog = true"}) {
    EXPECT_GE(play(Slots("standard"), fog).red_wins, 8) << fog;
    EXPECT_GE(play(Slots("none", "standard"), fog).blue_wins, 8) << fog;
  }
}

TEST(Commander, DrawsUpFootWithArchersAndAReserveBehindAndHorseOnAWing) {
  Battle battle(Plain(Slots("standard")) + MixedArmy("red", 60) + MixedArmy("blue", 260));
  battle.Run(16);
  const auto at = [&](uint32_t squad) { return SquadOf(battle, squad).centre; };
  for (const uint32_t foot : {1, 2}) EXPECT_NEAR(Real(at(foot).x), Real(at(0).x), 3);
  EXPECT_LT(at(4).x, at(0).x - 4_fx);
  EXPECT_LT(at(3).x, at(4).x - 4_fx);
  EXPECT_GT(Abs(at(5).y - 100_fx), 25_fx);
}

TEST(Commander, TakesTheHillBesideIt) {
  Pack pack = Bake(Plain(Slots("standard")) + ArmyOf("red", "spearman", 80, 60, 100) +
                   ArmyOf("blue", "spearman", 80, 280, 100, kWest));
  RaiseGround(pack, [](uint32_t x, uint32_t y) {
    return std::max(0.0, 6 - std::hypot(x - 60.0, y - 122.0) / 3);
  });
  Battle battle(pack);
  battle.Run(18);
  EXPECT_LT(Distance(SquadOf(battle, 0).centre, Point(60, 122)), 7);
}

TEST(Commander, SendsItsHorseRoundAtArchersOrBacks) {
  Battle battle(Plain(Slots("standard")) + MixedArmy("red", 80) + MixedArmy("blue", 180, kHold));
  const auto is_behind_their_front = [&] {
    return ConditionOf(battle, 5).in_melee && SquadOf(battle, 5).centre.x > 188_fx;
  };
  EXPECT_LT(battle.RunUntil(is_behind_their_front, 150), 150);
}

TEST(Commander, GoesToAnEnemyThatWaitsAndUsesEveryGapInItsWall) {
  Battle battle(
      Slots("standard") + "map.file = 'gap.map'\n" +
          ArmyOf("red", "swordsman", 1200, 50, 80, "squad_size = 100") +
          ArmyOf("blue", "spearman", 450, 128, 80, kHold + kWest + Columns(90)),
      MapWith(200, 160,
              {{120, 0, 122, 37}, {120, 43, 122, 77}, {120, 83, 122, 117}, {120, 123, 122, 160}}));
  std::array<bool, 3> used{};
  const auto has_used_all = [&] {
    for (const Vec2 at : PositionsOf(battle, kRed)) {
      if (at.x > 120_fx && at.x < 122_fx) used[(at.y.Whole() - 20) / 40] = true;
    }
    return used == std::array{true, true, true};
  };
  EXPECT_LT(battle.RunUntil(has_used_all, 120), 120);
}

TEST(Commander, GivesTheSameOrdersInWorldsThatDifferOnlyUnderItsFog) {
  std::vector<std::vector<Vec2>> traces;
  for (const std::string& hidden : {ArmyOf("blue", "cavalry", 30, 560, 30, kHold),
                                    ArmyOf("blue", "archer", 150, 540, 170, MoveTo(580, 20))}) {
    Battle battle(Slots("standard") + "fog = true\nmap.size = [600, 200]\n" + MixedArmy("red", 80) +
                  MixedArmy("blue", 220) + hidden);
    std::vector<Vec2>& trace = traces.emplace_back();
    for (int second = 0; second < 70; ++second) {
      battle.Run(1);
      for (uint32_t squad = 0; squad < 6; ++squad)
        trace.insert(trace.end(),
                     {SquadOf(battle, squad).order.point, SquadOf(battle, squad).centre});
    }
    EXPECT_GT(DamageBy(battle, kRed), 1000);
  }
  EXPECT_EQ(traces[0], traces[1]);
}

TEST(Commander, StandsDownForAPlayerAndTakesOverWhenThatPlayerLeaves) {
  for (const Command& takes :
       {JoinCommand(0, "Ann"), StanceCommand(0, {0}, SquadStance::kDefensive)}) {
    Battle battle(Plain(Slots("standard")) + MixedArmy("red", 60, kHold) +
                  MixedArmy("blue", 260, kHold));
    battle.Do(takes);
    battle.Run(5);
    EXPECT_EQ(SquadOf(battle, 1).order.kind, OrderKind::kHold);
    battle.Do(LeaveCommand(0));
    battle.Run(1.1);
    EXPECT_EQ(SquadOf(battle, 1).order.kind, OrderKind::kMove);
  }
}

Files TreeOf(const std::string& nodes) {
  return {{"mod/trees/mine.xml",
           "<root BTCPP_format='4'><BehaviorTree ID='mine'>" + nodes + "</BehaviorTree></root>"}};
}

TEST(Commander, IsATreeThatADesignerCanWrite) {
  Battle battle(Plain("content = ['mod']\n" + Slots("mine")) + MixedArmy("red", 60) +
                    MixedArmy("blue", 260, kHold),
                TreeOf("<Sequence><OrderSquads who='horse' order='move' point='50;30'/>"
                       "<OrderSquads order='hold'/></Sequence>"));
  battle.Run(25);
  EXPECT_LT(Distance(SquadOf(battle, 5).centre, Point(50, 30)), 2);
  EXPECT_EQ(SquadOf(battle, 0).order.kind, OrderKind::kHold);
}

TEST(Commander, ANodeInTheWrongKindOfTreeIsNamed) {
  const std::string army = MixedArmy("red", 60);
  EXPECT_THAT(BakeErrors(Plain("content = ['mod']\n" + Slots("mine")) + army, TreeOf("<Attack/>")),
              HasSubstr("commander has the node Attack, which is only for a unit's tree"));
  EXPECT_THAT(BakeErrors(Plain("content = ['mod']\nunits.archer.tree = 'mine'") + army,
                         TreeOf("<FormLine/>")),
              HasSubstr("tree has the node FormLine, which is only for a commander's tree"));
}

TEST(Commander, ABattleOfTwoIsTheSameAfterARestoreOnAnyTick) {
  const Pack pack = Bake(Plain(Slots("standard", "standard") + "fog = true\ntick_rate = 10") +
                         MixedArmy("red", 120) + MixedArmy("blue", 180));
  Battle straight(pack);
  Battle restored(pack, 2);
  while (!straight.ended()) {
    if (straight.tick().count % 7 == 0) {
      ASSERT_EQ(restored.Restore(straight.Save()), std::nullopt) << straight.tick().count;
    }
    ASSERT_EQ(restored.Advance(), straight.Advance()) << straight.tick().count;
  }
  EXPECT_GT(straight.Get<SquadTactics>().teams[kRed].routs +
                straight.Get<SquadTactics>().teams[kBlue].routs,
            3U);
}

TEST(Cannae, OutnumberedBlueWinsByItsPlanAndLosesWithoutIt) {
  const Pack planned = BakeStandard("cannae", 0);
  const Battle start(planned);
  EXPECT_GE(AliveOf(start, kRed) * 3, AliveOf(start, kBlue) * 4);
  EXPECT_EQ(PlaySeeds(planned, 1).blue_wins, 1);
  EXPECT_EQ(PlaySeeds(BakeStandard("cannae", 0, {"script=none"}), 1).red_wins, 1);
}

}  // namespace
}  // namespace phalanx
