#include "sim/combat/buffs.h"
#include "tests/sim/tactics/field.h"

namespace phalanx {
namespace {

// Kills the first living members of a squad, with no attacker.
void Kill(Battle& battle, uint32_t squad, uint32_t count) {
  for (const uint32_t row : SquadOf(battle, squad).members()) {
    if (count == 0 || !battle.IsAlive(row)) continue;
    --count;
    battle.Edit<Buffs>().pool.Insert({.agent = row,
                                      .by = {.unit = SquadOf(battle, squad).unit},
                                      .began = battle.tick(),
                                      .ends = battle.tick() + 30,
                                      .def = battle.pack().Find(battle.pack().buffs, "doom")});
  }
  battle.Run(0.6);
}

// Red's squads 0 and 1 stand far apart, and blue's squad 2 beyond the first.
std::string Armies(const std::string& settings = "") {
  return Plain("buffs.doom = { damage = 1000, period = 0.05 }\n" + settings) +
         ArmyOf("red", "spearman", 100, 150, 150, kHold) +
         ArmyOf("red", "spearman", 100, 150, 30, kHold) +
         ArmyOf("blue", "spearman", 100, 170, 150, kHold + kWest);
}

TEST(Morale, ADeathCostsItsShareAndSomeOfThatNeverComesBack) {
  Battle battle(Armies("loss_shock = 100"));
  Kill(battle, 0, 40);
  EXPECT_NEAR(Real(SquadOf(battle, 0).morale), 60, 3);
  battle.Run(30);
  EXPECT_NEAR(Real(SquadOf(battle, 0).morale), 100 - 0.45 * 40, 0.1);
}

TEST(Morale, ASquadRoutsFromTheEnemyRalliesOnceAndThenLeavesTheField) {
  Battle battle(Armies());
  Kill(battle, 0, 54);
  const Squad& squad = SquadOf(battle, 0);
  ASSERT_TRUE(squad.routing);
  battle.Do(AttackCommand(0, {0}));
  battle.Run(5);
  EXPECT_LT(squad.centre.x, 140_fx) << "it runs, whatever its order";
  EXPECT_LT(battle.RunUntil([&] { return !squad.routing; }, 30), 30);
  EXPECT_EQ(squad.order.kind, OrderKind::kAttack);
  battle.Do(HoldCommand(0, {0}));

  battle.Edit<Squads>().squads[0].morale = 0_fx;
  battle.Run(80);
  const TeamMorale& team = battle.Get<SquadTactics>().teams[kRed];
  EXPECT_EQ(team.routs, 2U);
  EXPECT_EQ(team.rallies, 1U);
  EXPECT_EQ(team.fled, 46U);
  EXPECT_EQ(AliveOf(battle, kRed), 100U);
  EXPECT_FALSE(battle.ended());
  battle.Reload();
}

TEST(Morale, AnArmyWithTooFewStandingBreaksAndLosesUnlessTheScriptDecides) {
  for (const bool judged : {true, false}) {
    Battle battle(Armies(judged ? "" : "last_team_wins = false"));
    Kill(battle, 0, 70);
    battle.Run(10);
    EXPECT_FALSE(battle.Get<SquadTactics>().teams[kRed].broken);
    Kill(battle, 1, 70);
    battle.Run(8);
    EXPECT_TRUE(battle.Get<SquadTactics>().teams[kRed].broken);
    EXPECT_GT(AliveOf(battle, kRed), 0U);
    EXPECT_EQ(battle.ended(), judged);
    EXPECT_EQ(WinnerOf(battle) == kBlue, judged);
  }
}

TEST(Morale, TheFearlessAndTheTreelessNeverRoutOrBreak) {
  for (const std::string unit : {"courage = 100", "tree = 'none'"}) {
    Battle battle(Armies("units.spearman." + unit));
    Kill(battle, 0, 99);
    Kill(battle, 1, 99);
    battle.Run(20);
    EXPECT_EQ(battle.Get<SquadTactics>().teams[kRed].routs, 0U) << unit;
    EXPECT_FALSE(battle.ended()) << unit;
  }
}

TEST(Morale, RoutingFriendsAndAFallenHeroShakeASquadAndRoutingEnemiesCheerIt) {
  Battle battle(
      Plain("buffs.doom = { damage = 1000, period = 0.05 }\nmorale_recovery = 0\nsupport_gain = 0\n"
            "slot = [{ team = 'red', hero = 'hero', at = [10, 10] }]") +
      ArmyOf("red", "spearman", 100, 150, 100, kHold) +
      ArmyOf("red", "spearman", 100, 150, 116, kHold) +
      ArmyOf("red", "spearman", 100, 20, 180, kHold) +
      ArmyOf("blue", "spearman", 100, 170, 100, kHold + kWest));
  battle.Edit<Squads>().squads[0].morale = 0_fx;
  battle.Edit<Squads>().squads[3].morale = 50_fx;
  battle.Run(3);
  EXPECT_NEAR(Real(SquadOf(battle, 1).morale), 100 - 2.5, 0.6);
  EXPECT_EQ(SquadOf(battle, 2).morale, 100_fx);
  EXPECT_GT(SquadOf(battle, 3).morale, 51_fx);
  Kill(battle, 4, 1);
  EXPECT_EQ(SquadOf(battle, 2).morale, 88_fx);
}

TEST(Morale, FireThatIsNotAnsweredDrainsMorale) {
  const auto morale = [](const std::string& stance) {
    Battle battle(Plain("units.archer.health = 10000") +
                  ArmyOf("red", "archer", 50, 100, 100, kHold + stance) +
                  ArmyOf("blue", "archer", 50, 130, 100, kHold + kWest));
    battle.Run(30);
    return Real(SquadOf(battle, 0).morale);
  };
  EXPECT_GT(morale(""), 98);
  EXPECT_LT(morale("stance = 'hold_fire'"), 90);
}

TEST(Morale, HorseRideDownThoseWhoRoutAndFootCannot) {
  const auto losses = [](const std::string& pursuer, int count) {
    Battle battle(Plain("last_team_wins = false\nrallies = 0") +
                  ArmyOf("red", "swordsman", 100, 200, 100, kHold) +
                  ArmyOf("blue", pursuer, count, 222, 100, kWest));
    battle.Edit<Squads>().squads[0].morale = 0_fx;
    battle.Run(80);
    return 100 - battle.Get<SquadTactics>().teams[kRed].fled;
  };
  EXPECT_GE(losses("cavalry", 40), 50U);
  EXPECT_LE(losses("swordsman", 100), 10U);
}

TEST(Morale, AFightAtTheOnlyDoorEnds) {
  Battle battle("map.file = 'gap.map'\n" + ArmyOf("red", "swordsman", 600, 60, 60) +
                    ArmyOf("blue", "swordsman", 600, 140, 60, kWest),
                WallWithGap(200, 120, 4));
  EXPECT_LT(battle.RunUntil([&] { return battle.ended(); }, 900), 600);
}

TEST(Morale, AnArmyThatOnlyWaitsAtAWallKeepsItsMorale) {
  Battle battle("map.file = 'gap.map'\ntick_rate = 10\n" + ArmyOf("red", "swordsman", 200, 80, 50) +
                    ArmyOf("blue", "spearman", 60, 110, 50, kHold),
                MapWith(200, 100, {{100, 0, 102, 100}}));
  battle.Run(300);
  EXPECT_EQ(SquadOf(battle, 0).morale, 100_fx);
}

}  // namespace
}  // namespace phalanx
