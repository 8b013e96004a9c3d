#include "tests/sim/tactics/field.h"

namespace phalanx {
namespace {

const std::string kGuard = ArmyOf("red", "swordsman", 100, 95, 100, kStop);

TEST(Stances, ASquadUnderFireAnswersAsOneAndReturnsToItsPost) {
  Battle battle(Plain("last_team_wins = false") + kGuard +
                ArmyOf("blue", "archer", 40, 125, 100, kHold + kWest));
  EXPECT_LT(battle.RunUntil([&] { return SquadOf(battle, 0).centre.x > 115_fx; }, 60), 20);
  battle.Run(100);
  EXPECT_GE(AliveOf(battle, kRed), 90U);
  EXPECT_LT(Distance(SquadOf(battle, 0).centre, Point(95, 100)), 3);
}

TEST(Stances, ASquadThatCannotReachItsAttackersGetsOutOfRange) {
  Pack pack =
      Bake(Plain() + kGuard + ArmyOf("blue", "archer", 40, 122, 100, kHold + kWest + Columns(20)));
  RaiseGround(pack, [](uint32_t x, uint32_t /*y*/) { return x >= 120 ? 4 : 0; });
  Battle battle(pack);
  battle.Run(25);
  const double damage = DamageBy(battle, kBlue);
  battle.Run(30);
  EXPECT_GT(damage, 0);
  EXPECT_EQ(DamageBy(battle, kBlue), damage);
}

TEST(Stances, AGuardFollowsAPasserByOnlyWithinItsLeash) {
  for (const int leash : {12, 25}) {
    Battle battle(Plain("units.archer = { speed = 2.5, health = 10000 }\nguard_leash = " +
                        std::to_string(leash)) +
                  ArmyOf("red", "swordsman", 1, 100, 100, kStop) +
                  ArmyOf("blue", "archer", 1, 103, 100, MoveTo(290, 100)));
    double furthest = 0;
    for (int tick = 0; tick < 1500; ++tick, battle.Advance())
      furthest = std::max(furthest, Distance(battle.At(0).xy(), Point(100, 100)));
    EXPECT_THAT(furthest, testing::AllOf(testing::Gt(leash / 4), testing::Le(leash)));
    EXPECT_LT(Distance(battle.At(0).xy(), Point(100, 100)), 1);
  }
}

TEST(Stances, OnlyAnAggressiveSquadGoesForAnEnemyThatItMerelySees) {
  for (const SquadStance stance : {SquadStance::kAggressive, SquadStance::kDefensive}) {
    Battle battle(Plain() + kGuard + ArmyOf("blue", "spearman", 20, 135, 100, kHold));
    battle.Do(StanceCommand(0, {0}, stance));
    battle.Run(25);
    EXPECT_EQ(DamageBy(battle, kRed) > 0, stance == SquadStance::kAggressive);
  }
}

TEST(Stances, ThoseWhoHoldFireShootOnlyWhomTheyAreTold) {
  Battle battle(Plain() + ArmyOf("red", "archer", 20, 100, 100, "stance = 'hold_fire'") +
                ArmyOf("blue", "spearman", 20, 125, 100, kHold));
  battle.Run(15);
  EXPECT_EQ(DamageBy(battle, kRed), 0);
  battle.Do(AttackCommand(0, {0}, {}, battle.IdOf(20)));
  battle.Run(8);
  EXPECT_GT(DamageBy(battle, kRed), 0);
}

TEST(Stances, AnOrderThatIsQueuedOnASortieIsCarriedOut) {
  Battle battle(Plain() + ArmyOf("red", "swordsman", 20, 95, 100, kStop + "stance = 'aggressive'") +
                ArmyOf("blue", "spearman", 20, 135, 100, kHold));
  battle.Run(3);
  ASSERT_EQ(SquadOf(battle, 0).order.kind, OrderKind::kAttack);
  const std::array commands = {StanceCommand(0, {0}, SquadStance::kDefensive),
                               MoveCommand(0, {0, 1, true}, Point(60, 100))};
  battle.Advance(commands);
  battle.Run(25);
  EXPECT_LT(Distance(SquadOf(battle, 0).centre, Point(60, 100)), 3);
}

TEST(Stances, AStanceCannotBeQueued) {
  const Battle battle(Plain() + kGuard);
  EXPECT_EQ(battle.Check(StanceCommand(0, {0, 1, true}, SquadStance::kHoldFire)),
            Refusal::kNotAllowed);
}

TEST(Stances, ArchersOfWhomOnlyAFewCanReplyCloseTheRange) {
  Battle battle(Plain() + ArmyOf("red", "archer", 100, 100, 100, kStop + Columns(10)) +
                ArmyOf("blue", "archer", 40, 143, 100, kHold + kWest + Columns(40)));
  battle.Run(40);
  EXPECT_GT(DamageBy(battle, kRed), DamageBy(battle, kBlue));
}

TEST(Stances, AnEnemyBehindAWallDoesNotKeepAnAggressiveSquadFromOneInTheOpen) {
  Battle battle(kOnMap + ArmyOf("red", "swordsman", 30, 90, 50, kStop + "stance = 'aggressive'") +
                    ArmyOf("blue", "spearman", 10, 108, 50, kHold) +
                    ArmyOf("blue", "spearman", 10, 55, 50, kHold),
                MapWith(200, 100, {{100, 0, 102, 100}}));
  battle.Run(20);
  EXPECT_GT(DamageBy(battle, kRed), 0);
}

}  // namespace
}  // namespace phalanx
