#include "sim/combat/direction.h"

#include "sim/combat/damage.h"
#include "tests/sim/tactics/field.h"

namespace phalanx {
namespace {

TEST(Direction, AnAttackerLosesFewerFromAFlankAndFewerStillFromBehind) {
  const auto losses = [](int facing) {
    return PlaySeeds(Bake(Plain() + ArmyOf("red", "swordsman", 196, 60, 100, Columns(14)) +
                          ArmyOf("blue", "swordsman", 196, 100, 100,
                                 kHold + Columns(14) + Facing(facing))),
                     4)
        .red_losses;
  };
  const double front = losses(180);
  EXPECT_LE(losses(90), 0.8 * front);
  EXPECT_LE(losses(0), 0.6 * front);
}

TEST(Direction, HalfAnArmyBehindTheEnemyIsWorthMoreThanASecondLine) {
  const auto losses = [](double x, int facing) {
    return PlaySeeds(Bake(Plain() + ArmyOf("red", "swordsman", 200, 70, 100, Columns(40)) +
                          ArmyOf("red", "swordsman", 200, x, 100, Columns(40) + Facing(facing)) +
                          ArmyOf("blue", "swordsman", 400, 100, 100,
                                 kStop + kWest + Columns(40) + "squad_size = 400")),
                     4)
        .red_losses;
  };
  EXPECT_LE(losses(137, 180), 0.6 * losses(63, 0));
}

TEST(Direction, SpearsBeatAChargeFromTheFrontAndFallToOneFromBehind) {
  const auto play = [](int facing) {
    return PlaySeeds(
        Bake(Plain() + ArmyOf("red", "cavalry", 100, 50, 100, Columns(25)) +
             ArmyOf("blue", "spearman", 160, 100, 100, kHold + Columns(40) + Facing(facing))),
        6);
  };
  EXPECT_GE(play(180).blue_wins, 5);
  EXPECT_GE(play(0).red_wins, 5);
}

TEST(Direction, ABracedFrontHurtsTheRiderAndAChargeFromBehindThrowsMenDown) {
  for (const int facing : {180, 0}) {
    Battle battle(Plain("units.spearman.tree = 'none'") +
                  ArmyOf("red", "cavalry", 10, 60, 100, Columns(10)) +
                  ArmyOf("blue", "spearman", 60, 100, 100, kHold + Columns(20) + Facing(facing)));
    const bool thrown = battle.RunUntil(
                            [&] {
                              return CountOf(battle, [&](uint32_t row) {
                                       return battle.Get<Bodies>().airborne[row] > 0;
                                     }) > 0;
                            },
                            8) < 8;
    EXPECT_EQ(thrown, facing == 0);
    EXPECT_EQ(DamageBy(battle, kBlue) > 0, facing == 180);
  }
}

TEST(Direction, ShieldsStopArrowsFromTheFront) {
  const auto damage = [](int facing) {
    return DamageIn(
        Bake(Plain("units.swordsman.tree = 'none'") +
             ArmyOf("red", "archer", 100, 70, 100, kHold + Columns(25)) +
             ArmyOf("blue", "swordsman", 200, 100, 100, kHold + Columns(25) + Facing(facing))),
        20);
  };
  EXPECT_NEAR(damage(180) / damage(0), 1 - 0.6, 0.08);
}

// One blow of 20, on a victim with no armour.
double FirstBlow(int facing, double drop, const std::string& settings = "") {
  Pack pack = Bake(Plain(settings + R"(
units.a = { animations = "swordsman", tree = "soldier", skills = ["blow"] }
units.b = { animations = "swordsman" }
skills.blow = { cooldown = 1, range = 1.5, effects = ["blow"] }
effects.blow.damage = 20)") +
                   ArmyOf("red", "a", 1, 19.5, 20.5, kHold) +
                   ArmyOf("blue", "b", 1, 21.5, 20.5, Facing(facing)));
  RaiseGround(pack, [&](uint32_t x, uint32_t /*y*/) {
    return 2 + (x < 20 ? drop : x == 20 ? drop / 2 : 0);
  });
  Battle battle(pack);
  battle.RunUntil([&] { return battle.HealthOf(1) < 100; }, 5);
  return 100 - battle.HealthOf(1);
}

TEST(Direction, ABlowIsMultipliedByItsSideAndItsSlope) {
  EXPECT_EQ(FirstBlow(180, 0), 20);
  EXPECT_EQ(FirstBlow(90, 0), 30);
  EXPECT_EQ(FirstBlow(0, 0), 40);
  EXPECT_EQ(FirstBlow(0, 0, "rear_damage = 1"), 20);
  EXPECT_NEAR(FirstBlow(180, 0.4), 20 * (1 + 0.4 / 2), 0.1);
  EXPECT_NEAR(FirstBlow(180, -0.4), 20 * (1 - 0.4 / 2), 0.1);
}

TEST(Direction, AFrontTakesSecondsToTurnAndUnderHoldNeverDoes) {
  for (const std::string& order : {kStop, kHold}) {
    Battle battle(Plain("rout_morale = 0") + ArmyOf("red", "swordsman", 100, 88, 100, Columns(10)) +
                  ArmyOf("blue", "swordsman", 100, 100, 100, order + Columns(10) + Facing(90)));
    const auto turned = [&] {
      return std::abs(TurnBetween(ConditionOf(battle, 1).front, Angle::FromDegrees(180_fx))) <
             Angle::kTurn / 12;
    };
    const double seconds = battle.RunUntil(turned, 30);
    EXPECT_GT(seconds, 4);
    EXPECT_EQ(seconds < 30, order == kStop);
  }
}

TEST(Fatigue, FightingAndMarchingTireASquadAndRestRestoresIt) {
  Battle battle(Plain("units.swordsman.stamina = 6") +
                ArmyOf("red", "swordsman", 20, 20, 100, MoveTo(200, 100)));
  const auto pace = [&] {
    const Fixed before = SquadOf(battle, 0).centre.x;
    battle.Run(4);
    return Real(SquadOf(battle, 0).centre.x - before) / 4;
  };
  battle.Run(2);
  const double fresh = pace();
  battle.Run(20);
  EXPECT_NEAR(pace() / fresh, 0.75, 0.03);
  battle.Run(70);
  EXPECT_EQ(ConditionOf(battle, 0).fatigue, 0_fx);

  const auto damage = [](const std::string& stamina) {
    return DamageIn(
        Bake(
            Plain("units.spearman = { tree = 'none', health = 10000 }\nunits.swordsman.stamina = " +
                  stamina) +
            ArmyOf("red", "swordsman", 20, 98, 100, Columns(20)) +
            ArmyOf("blue", "spearman", 20, 100, 100, kWest + Columns(20))),
        60);
  };
  EXPECT_NEAR(damage("1") / damage("0"), 0.6, 0.06);
}

TEST(Lines, InContactALineKeepsItsWidthAndRearRanksStepIntoItsGaps) {
  Battle battle(Plain() + ArmyOf("red", "swordsman", 196, 80, 100, Columns(14)) +
                ArmyOf("blue", "swordsman", 196, 100, 100, kHold + kWest + Columns(14)));
  battle.Run(70);
  // The front began at 93.5 m. Three ranks have fallen, and it has given up less than half that.
  ASSERT_LT(AliveOf(battle, kBlue), 196U - 3 * 14);
  for (const Vec2 at : PositionsOf(battle, kRed)) EXPECT_LT(Abs(at.y - 100_fx), 6.5_fx + 1.5_fx);
  const auto in_front_rank = [&](uint32_t row) { return row >= 196 && battle.At(row).x < 95_fx; };
  EXPECT_GE(CountOf(battle, in_front_rank), 12U);
}

TEST(Lines, AWiderLineWrapsRoundANarrowerOne) {
  Battle battle(Plain("rout_morale = 0") + ArmyOf("red", "swordsman", 144, 80, 100, Columns(36)) +
                ArmyOf("blue", "swordsman", 144, 100, 100, kHold + kWest + Columns(12)));
  battle.Run(20);
  for (const int side : {-1, 1}) {
    const auto on_its_flank = [&](uint32_t row) {
      const double aside = (Real(battle.At(row).y) - 100) * side;
      return row < 144 && battle.At(row).x > 96_fx && aside > 4 && aside < 8;
    };
    EXPECT_GE(CountOf(battle, on_its_flank), 4U) << side;
  }
  EXPECT_TRUE(ConditionOf(battle, 1).is_flanked());
}

}  // namespace
}  // namespace phalanx
