#include "sim/combat/damage_formula.h"

#include <gmock/gmock.h>

#include <set>

#include "sim/combat/vitals.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;

// The healths that a victim passes through under one attacker's blows from the front.
std::set<int32_t> HealthsUnder(const std::string& attacker, const std::string& victim,
                               const std::string& more) {
  Battle battle(
      Bake("map = { size = [40, 40] }\n" + ArmyOf("red", "a", 1, 19, 20) +
           ArmyOf("blue", "b", 1, 21, 20, "facing = 180") +
           "[units]\na = { animations = 'swordsman', tree = 'soldier', skills = ['blow']" +
           attacker + " }\nb = { animations = 'swordsman'" + victim +
           " }\n[skills.blow]\ncooldown = 1\neffects = ['blow']\n" + more));
  std::set<int32_t> healths;
  while (!battle.ended() && battle.tick().count < 900) {
    battle.Advance();
    healths.insert(battle.Get<Vitals>().health[1].raw);
  }
  return healths;
}

constexpr int32_t kOne = Fixed::kOne;

TEST(ExactDamage, FiveBlowsOfTwentyKillAHundredHealth) {
  EXPECT_THAT(HealthsUnder("", "", "[effects.blow]\ndamage = 20"),
              ElementsAre(0, 20 * kOne, 40 * kOne, 60 * kOne, 80 * kOne, 100 * kOne));
}

// 25 * 1.1 * 1.2 * 100 / 110 = 30.
TEST(ExactDamage, AttributesCountersAndArmourMultiplyExactly) {
  EXPECT_THAT(HealthsUnder(", strength = 10", ", health = 90, armour = 10",
                           "[effects.blow]\ndamage = 25\n[counters.c]\nattacker = 'a'\n"
                           "defender = 'b'\nfactor = 1.2"),
              ElementsAre(0, 30 * kOne, 60 * kOne, 90 * kOne));
}

TEST(ExactDamage, TheCriticalFactorIsASetting) {
  Pack pack = Bake("critical_factor = 2.5\nmap = { size = [40, 40] }\n" +
                   ArmyOf("red", "swordsman", 1, 9, 9));
  EXPECT_EQ(ExactDamage(20_fx, {.critical = pack.settings[0].critical_factor}), 50 * kOne);
}

// A third of 100 has no exact Fixed, and three such blows must still kill.
TEST(ExactDamage, BlowsThatAddUpToAHealthOnPaperKill) {
  for (int32_t blows = 1; blows <= 11; ++blows) {
    const int64_t each = ExactDamage(100_fx, {.armour = 100_fx * (blows - 1)});
    EXPECT_GE(each * blows, 100 * kOne);
    EXPECT_LT((each - 1) * blows, 100 * kOne);
  }
}

TEST(ExactDamage, TheLargestTermsDoNotOverflow) {
  EXPECT_EQ(ExactDamage(32767_fx, {.counter = 20_fx, .critical = 10_fx}),
            int64_t{32767} * 200 * kOne);
  EXPECT_EQ(ExactBoost(10000_fx, 10000_fx, 10_fx).raw, INT32_MAX);
}

}  // namespace
}  // namespace phalanx
