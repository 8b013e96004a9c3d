#include "inspect/engagement.h"
#include "program/threads.h"
#include "sim/content/arms.h"
#include "sim/core/match_state.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

struct Outcome {
  int first_team_wins = 0;
  double mean_losses = 0;
};

// Plays seeds 1 to `seeds` to their ends, or for so many seconds.
Outcome Play(const Pack& pack, uint32_t seeds, double seconds = 900) {
  std::vector<Outcome> outcomes(seeds);
  const Threads threads(AvailableCores());
  Machine{&threads}.ForEach(seeds, [&](uint32_t seed) {
    Battle battle(pack, seed + 1);
    battle.RunUntil([&] { return battle.ended(); }, seconds);
    outcomes[seed].first_team_wins = battle.Get<Match>().status[0].winner.index == 0 ? 1 : 0;
    for (const Tally& tally : battle.Get<Match>().tallies)
      outcomes[seed].mean_losses += tally.losses;
  });
  Outcome total;
  for (const Outcome& outcome : outcomes) {
    total.first_team_wins += outcome.first_team_wins;
    total.mean_losses += outcome.mean_losses / seeds;
  }
  return total;
}

constexpr const char* kGround = "[map]\nsize = [200, 120]\n";

std::string MirroredArmies() {
  std::string armies = kGround;
  for (const int side : {-1, 1}) {
    const std::string team = side < 0 ? "red" : "blue";
    const std::string facing = side < 0 ? "facing = 0" : "facing = 180";
    armies += ArmyOf(team, "swordsman", 24, 100 + side * 20, 60, facing + "\ncolumns = 12") +
              ArmyOf(team, "spearman", 12, 100 + side * 23, 60, facing + "\ncolumns = 12") +
              ArmyOf(team, "archer", 12, 100 + side * 28, 60, facing + "\ncolumns = 12") +
              ArmyOf(team, "cavalry", 4, 100 + side * 30, 75, facing + "\ncolumns = 4");
  }
  return armies;
}

TEST(Balance, MirroredArmiesEachWinAboutHalfOfTwoHundredSeeds) {
  const int wins = Play(Bake(MirroredArmies()), 200).first_team_wins;
  EXPECT_NEAR(wins, 100, 20);
  std::cout << "the first team wins " << wins << " of 200\n";
}

TEST(Balance, AtEqualCostSpearsBeatCavalryBeatsArchersBeatSpears) {
  const Pack standard = BakeStandard("skirmish", 0);
  const auto worth_500 = [&](const std::string& unit) {
    return (500_fx / standard.units[standard.Find(standard.units, unit)].cost).Whole();
  };
  for (const auto& [winner, loser] :
       {std::pair{"spearman", "cavalry"}, {"cavalry", "archer"}, {"archer", "spearman"}}) {
    const Pack pack = Bake(kGround + ArmyOf("red", winner, worth_500(winner), 70, 60) +
                           ArmyOf("blue", loser, worth_500(loser), 130, 60, "facing = 180"));
    const int wins = Play(pack, 50).first_team_wins;
    EXPECT_GE(wins, 45) << winner;
    std::cout << winner << " beats " << loser << " on " << wins << " of 50 seeds\n";
  }
}

TEST(Balance, CasualtiesAgreeAtTenThirtyAndAHundredAndTwentyTicksASecond) {
  for (const double seconds : {35, 900}) {
    std::vector<double> losses;
    for (const std::string rate : {"10", "30", "120"}) {
      losses.push_back(
          Play(Bake("tick_rate = " + rate + "\n" + MirroredArmies()), 24, seconds).mean_losses);
      std::cout << losses.back() << " losses of 104 by " << seconds << " s at " << rate
                << " ticks a second\n";
    }
    const auto [least, most] = std::ranges::minmax(losses);
    EXPECT_GT(least, 20);
    EXPECT_LE(most, least * 1.15);
  }
}

uint32_t Alive(const Battle& battle) {
  return battle.Get<Match>().alive[0] + battle.Get<Match>().alive[1];
}

TEST(StandardScenarios, HaveTheirSizesAndEveryUnit) {
  for (const auto& [name, agents] :
       {std::pair{"skirmish", 2000U}, {"field", 100'000U}, {"melee", 100'000U}}) {
    const Battle battle(BakeStandard(name, 0));
    EXPECT_EQ(Alive(battle), agents);
    for (uint32_t unit = 0; unit < 7; ++unit) {
      EXPECT_GT(std::ranges::count(battle.Get<Agents>().unit, Ref<Unit>::At(unit)), 0)
          << name << unit;
    }
  }
}

TEST(StandardScenarios, TheSkirmishIsWonInAFewMinutesAndMostlyHandToHand) {
  Battle battle(BakeStandard("skirmish", 0));
  EXPECT_THAT(battle.RunUntil([&] { return battle.ended(); }, 600),
              testing::AllOf(testing::Gt(120), testing::Lt(300)));
  uint64_t by_hand = 0;
  uint64_t all = 0;
  for (size_t row = 0; const Tally& tally : battle.Get<Match>().tallies) {
    const Unit& unit = battle.pack().units[row++ % battle.pack().units.size()];
    by_hand += RangedSkillOf(battle.pack(), unit) == nullptr ? tally.damage : 0;
    all += tally.damage;
  }
  EXPECT_GE(by_hand * 2, all);
}

TEST(StandardScenarios, InTheMeleeMostHaveAnEnemyInReachForTwentySeconds) {
  Battle battle(BakeStandard("melee", 10'000));
  for (int second = 0; second < 20; ++second) {
    battle.Run(1);
    EXPECT_GE(Real(EngagedShare(battle.state())), 0.5) << second;
  }
}

}  // namespace
}  // namespace phalanx
