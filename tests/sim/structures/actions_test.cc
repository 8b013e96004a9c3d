#include "sim/economy/actions.h"

#include <gmock/gmock.h>

#include "sim/agents/squad_plans.h"
#include "sim/combat/buffs.h"
#include "sim/combat/vitals.h"
#include "sim/economy/economy.h"
#include "sim/squads/ground_changes.h"
#include "tests/sim/script/mission.h"
#include "tests/sim/structures/yard.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr const char* kMarket = R"(
fog = true
reserve = 30
resource = [{ name = "gold", start = 100 }, { name = "wood", start = 10, income = 0.3, most = 14 }]
structures.tower.price = { wood = 4 }
buffs.drill = { stacking = "stack", max_stacks = 2, strength = 10, duration = 1 }
actions.train = { aim = "structure", at = ["hall"], price = { gold = 10 }, seconds = 2, spawn = { unit = "archer", count = 12 } }
actions.tower = { aim = "point", place = "tower", price = { gold = 20 } }
actions.feast = { price = { gold = 60 } }
actions.horn = { cooldown = 5 }
actions.drill = { upgrade = { buff = "drill", units = ["archer"] } }
actions.beacon = { needs = ["tower"], after = ["horn"] }
)";
enum MarketAction : uint8_t { kTrain, kTower, kFeast, kHorn, kDrill, kBeacon };

class Actions : public testing::Test {
 protected:
  uint32_t Gold() const { return battle.Get<Economy>().StockOf({0}, {0}); }
  uint32_t Wood() const { return battle.Get<Economy>().StockOf({0}, {1}); }
  uint32_t Red() const { return battle.Get<Match>().alive[0]; }

  // Submits a command that must be refused and must change nothing, and gives the reason.
  std::string Why(const Command& command) {
    const uint32_t gold = Gold();
    const uint32_t structures = StandingIn(battle);
    battle.Advance({&command, 1});
    EXPECT_EQ(Gold(), gold);
    EXPECT_EQ(StandingIn(battle), structures);
    return battle.refused().empty() ? "accepted" : std::string(NameOf(battle.refused()[0].refusal));
  }

  int StacksOf(uint32_t row) const {
    const Buff* buff =
        battle.Get<Buffs>().Find(row, battle.pack().Find(battle.pack().buffs, "drill"));
    return buff != nullptr ? buff->stacks : 0;
  }

  Battle battle{Yard(kMarket) + ArmyOf("red", "archer", 1, 50, 50, "order = 'hold'") +
                ArmyOf("red", "swordsman", 1, 50, 60, "order = 'hold'") +
                ArmyOf("blue", "archer", 1, 190, 50, "order = 'hold'") +
                SiteOf("hall", "red", 20, 44, 32, 56) + SiteOf("hall", "blue", 170, 10, 182, 22)};
};

TEST_F(Actions, ARefusalNamesItsReasonAndSpendsNothing) {
  EXPECT_EQ(Why(ActCommand(0, kTower, Point(26, 50))), "blocked_ground");
  EXPECT_EQ(Why(ActCommand(0, kTower, Point(1, 50))), "blocked_ground");
  EXPECT_EQ(Why(ActCommand(0, kTower, Point(50, 50))), "occupied_ground");
  EXPECT_EQ(Why(ActCommand(0, kTower)), "wrong_aim");
  EXPECT_EQ(Why(ActCommand(0, kTrain, Point(176, 16))), "wrong_aim");
  EXPECT_EQ(Why(ActCommand(0, kBeacon)), "missing_prerequisite");
  EXPECT_EQ(Why(ActCommand(0, 6)), "out_of_range");
  battle.Do(ActCommand(0, kHorn));
  EXPECT_EQ(Why(ActCommand(0, kHorn)), "cooling_down");
  battle.Do(ActCommand(0, kTrain));
  battle.Do(ActCommand(0, kTrain));
  EXPECT_EQ(Why(ActCommand(0, kTrain)), "no_room");
  battle.Do(ActCommand(0, kFeast));
  EXPECT_EQ(Why(ActCommand(0, kFeast)), "cannot_afford");
  EXPECT_EQ(Gold(), 20);
}

TEST_F(Actions, UnseenGroundGivesOneAnswerWhateverIsOnIt) {
  for (const Vec2 at : {Point(150, 80), Point(176, 16), Point(190, 50)})
    EXPECT_EQ(Why(ActCommand(0, kTower, at)), "unseen_ground");
}

TEST_F(Actions, TwoOrdersOnOneTickCannotSpendTheSameGold) {
  const std::array commands = {ActCommand(0, kFeast), ActCommand(0, kFeast), ActCommand(1, kFeast)};
  ASSERT_EQ(battle.Check(commands[1]), Refusal::kNone);
  battle.Advance(commands);
  ASSERT_EQ(battle.refused().size(), 1);
  EXPECT_EQ(battle.refused()[0].index, 1);
  EXPECT_EQ(battle.refused()[0].refusal, Refusal::kCannotAfford);
  EXPECT_EQ(Gold(), 40);
  EXPECT_EQ(battle.Get<Economy>().RecordOf({0}, {kFeast}).done, 1);
}

TEST_F(Actions, FractionsOfIncomeAddUpAndStopAtTheMost) {
  battle.Run(10);
  EXPECT_EQ(Wood(), 13);
  battle.Run(10);
  EXPECT_EQ(Wood(), 14);
}

TEST_F(Actions, PlacingPaysBothPricesAndAPrerequisiteMustBeFinished) {
  battle.Do(ActCommand(0, kTower, Point(60, 30)));
  EXPECT_EQ(Gold(), 80);
  EXPECT_EQ(Wood(), 6);
  battle.Do(ActCommand(0, kHorn));
  battle.Run(14);
  EXPECT_EQ(Why(ActCommand(0, kBeacon)), "missing_prerequisite");
  battle.Run(1);
  battle.Do(ActCommand(0, kBeacon));
}

TEST_F(Actions, AStructureTrainsOneSquadAtATime) {
  battle.Do(ActCommand(0, kTrain));
  battle.Do(ActCommand(0, kTrain, Point(26, 50)));
  battle.Run(3);
  battle.Reload();
  EXPECT_EQ(Red(), 2 + 12);
  battle.Run(1.1);
  EXPECT_EQ(Red(), 2 + 24);
  EXPECT_EQ(TrespassersIn(battle), 0);
  EXPECT_LT(Distance(CentreOfSquad(battle, 3), Point(26, 50)), 15);
}

TEST_F(Actions, AnUpgradeLastsAndReachesPresentAndFutureUnitsOfItsKindsAndSlot) {
  battle.Do(ActCommand(0, kDrill));
  battle.Do(ActCommand(0, kTrain));
  battle.Run(5);
  EXPECT_THAT((std::array{StacksOf(0), StacksOf(1), StacksOf(2), StacksOf(3)}),
              ElementsAre(1, 0, 0, 1));
  battle.Do(ActCommand(0, kDrill));
  EXPECT_THAT((std::array{StacksOf(0), StacksOf(14)}), ElementsAre(2, 2));
  EXPECT_EQ(Why(ActCommand(0, kDrill)), "limit_reached");
}

TEST_F(Actions, PlacingIsDoneWhenTheStructureIsAndIsLostWithIt) {
  const auto done = [&] { return battle.Get<Economy>().RecordOf({0}, {kTower}).done; };
  battle.Do(ActCommand(0, kTower, Point(60, 40)));
  battle.Run(1);
  EXPECT_EQ(done(), 0);
  DamageStructure(battle.mutable_state(), 2, INT32_MAX, {});
  kDropLostActions.run(battle.mutable_state(), {}, /*lane=*/0);
  battle.Run(30);
  EXPECT_EQ(done(), 0);
  battle.Do(ActCommand(0, kTower, Point(60, 40)));
  battle.Run(30);
  EXPECT_EQ(done(), 1);
}

TEST_F(Actions, PlacingIsNotLostWithAStructureThatFellEarlierInTheTick) {
  battle.Do(ActCommand(0, kTower, Point(60, 40)));
  DamageStructure(battle.mutable_state(), 2, INT32_MAX, {});
  StartAction(battle.mutable_state(), {{0}, {kTower}, Point(60, 40)});
  kDropLostActions.run(battle.mutable_state(), {}, /*lane=*/0);
  battle.Run(30);
  EXPECT_EQ(battle.Get<Economy>().RecordOf({0}, {kTower}).done, 1);
}

TEST(Upgrades, TwoActionsThatGiveOneBuffAddUp) {
  Battle battle(Yard(R"(buffs.drill = { stacking = "stack", max_stacks = 3, strength = 10 }
actions = { one.upgrade.buff = "drill", two.upgrade.buff = "drill" })") +
                ArmyOf("red", "archer", 1, 50, 50));
  battle.Do(ActCommand(0, 0));
  battle.Do(ActCommand(0, 1));
  EXPECT_EQ(battle.Get<Buffs>().pool.at(0).stacks, 2);
}

TEST(Upgrades, RecruitsWhoAreTransformedAsTheyAppearKeepTheirRoute) {
  Battle battle(Yard(R"(reserve = 12
buffs.promote.becomes = "spearman"
actions.promote.upgrade = { buff = "promote", units = ["swordsman"] }
actions.train.spawn = { unit = "swordsman", count = 12, order = "attack" })") +
                ArmyOf("red", "archer", 1, 20, 20, "order = 'hold'") +
                ArmyOf("blue", "archer", 1, 180, 20, "order = 'hold'") +
                SiteOf("wall", "red", 100, 0, 102, 80));
  battle.Do(ActCommand(0, 0));
  battle.Do(ActCommand(0, 1));
  ASSERT_EQ(battle.Get<Agents>().unit[2], battle.pack().Find(battle.pack().units, "spearman"));
  EXPECT_GT(battle.Get<SquadPlans>().plans.at(2).stations, 0U);
}

TEST(Spawning, NobodyWhoIsBoughtAppearsBeyondAWall) {
  Battle battle(Yard(R"(reserve = 60
actions.drop = { aim = "point", spawn = { unit = "swordsman", count = 60 } })") +
                SiteOf("wall", "blue", 100, 0, 102, 100));
  battle.Do(ActCommand(0, 0, Point(99, 50)));
  battle.Run(2);
  ASSERT_EQ(battle.Get<Match>().alive[0], 60);
  for (uint32_t row = 0; row < 60; ++row) EXPECT_LT(battle.At(row).x, 100_fx);
}

TEST(ActionTables, TheyReadTheSameFromASpreadsheet) {
  const std::string scenario =
      Yard("content = ['mod']\nresource = [{ name = 'gold' }, { name = 'wood' }]") +
      ArmyOf("red", "archer", 1, 50, 50);
  const Pack plain = Bake(scenario, {{"mod/actions.toml",
                                      "train = { price = { gold = 50, wood = 5 }, seconds = 2.5, "
                                      "spawn = { unit = 'archer', count = 20 } }"}});
  for (const std::string price : {"gold:50 wood:5", "Gold = 50, Wood = 5", "gold: 50 | wood: 5"}) {
    const Pack saved =
        Bake(scenario,
             {{"mod/actions.csv",
               "\xEF\xBB\xBFOur actions;;;;\r\nID;Price;Seconds;Spawn.Unit;Spawn.Count\r\ntrain;" +
                   price + ";2,5;Archer;20\r\n"}});
    EXPECT_EQ(SavePack(saved), SavePack(plain)) << price;
  }
}

TEST(ActionTables, TheirMistakesAreNamed) {
  const auto errors = [](const std::string& row) {
    return BakeErrors(Yard("resource = [{ name = 'gold' }]\nactions.a = " + row) +
                      ArmyOf("red", "archer", 1, 50, 50));
  };
  EXPECT_THAT(errors("{ price = { gld = 5 } }"), HasSubstr("'gold'"));
  EXPECT_THAT(errors("{ price = { gold = -5 } }"), HasSubstr("must be from 0"));
  EXPECT_THAT(errors("{ place = 'wall' }"), HasSubstr("aim = \"point\""));
  EXPECT_THAT(errors("{ spawn = { count = 5 } }"), HasSubstr("spawn.unit"));
}

TEST(ActionScripts, AnActionStartsItsBlockAndAScriptReadsAndGivesResources) {
  Mission mission(R"(
on action bless, team=red
  give player, gold, 5
  log "<<player>> <<at>> <<stock(red, gold)>> <<times_done(player, bless)>> <<can_act(player, bless, at)>>"
end
)",
                  {},
                  "resource = [{ name = 'gold', start = 30 }]\nactions.bless = { aim = 'point', "
                  "price = { gold = 20 }, seconds = 1 }");
  mission.restores = true;
  mission.Step({ActCommand(0, 0, Point(40, 25)), ActCommand(1, 0, Point(1, 1))});
  mission.Run(15);
  EXPECT_THAT(mission.notes, ElementsAre("red-1 (40, 25) 15 1 false"));
}

TEST(Use, ASquadWalksIntoRangeAndUsesTheSkillOnce) {
  Battle battle(Yard() + ArmyOf("red", "mage", 4, 30, 50, "order = 'stop'\nstance = 'hold_fire'") +
                ArmyOf("red", "swordsman", 4, 30, 70, "order = 'stop'"));
  const uint32_t blast = SkillArgument(battle.pack().Find(battle.pack().skills, "blast").index);
  EXPECT_EQ(battle.Check(UseCommand(0, {1}, blast, {}, Point(100, 50))), Refusal::kNoSuchSkill);
  EXPECT_EQ(battle.Check(UseCommand(0, {0}, blast)), Refusal::kWrongAim);

  Battle duel(Yard() + ArmyOf("red", "mage", 4, 30, 50, "order = 'stop'") +
              ArmyOf("blue", "ram", 1, 100, 50, "order = 'hold'"));
  duel.Do(UseCommand(0, {0}, blast, {}, Point(100, 50)));
  const auto has_paid = [](Fixed resource) { return resource < 30_fx; };
  EXPECT_LT(duel.RunUntil(
                [&] {
                  return std::ranges::count_if(std::span(duel.Get<Vitals>().resource).first(4),
                                               has_paid) == 4;
                },
                30),
            30);
  EXPECT_NE(duel.Check(UseCommand(0, {0}, 2, duel.IdOf(4))), Refusal::kNone);
}

TEST(Spawning, SquadNumbersAreUsedAgainAndKeepNoGroup) {
  Mission mission(R"(
group wave, last
on start
  repeat 80
    repeat 20
      spawn red, swordsman, 1, (100, 50), group=wave, order=hold
    end
    wait 0.1
    hurt wave
    wait 4
  end
  spawn red, swordsman, 3, (100, 50), group=last, order=hold
  log "<<count(wave)>> <<count(last)>>"
end
)");
  mission.Run(3300);
  EXPECT_THAT(mission.notes, ElementsAre("0 3"));
  EXPECT_THAT(mission.faults, ElementsAre());
  EXPECT_LT(mission.battle->Get<Squads>().squads.size(), 600);
}

TEST(Spawning, RowsOfTheReserveAreInUseOnlyOnceTheyHaveHeldAnAgent) {
  Battle battle(
      Yard("reserve = 50000\nactions.raise = { spawn = { unit = 'archer', count = 2000 } }") +
      ArmyOf("red", "archer", 10, 50, 50));
  const std::vector<uint8_t> start = battle.Save();
  const uint64_t hash = battle.hash();
  EXPECT_EQ(battle.state().setup().rows_in_use(), 1024);
  battle.Do(ActCommand(0, 0));
  EXPECT_EQ(battle.state().setup().rows_in_use(), 2048);
  battle.Reload();
  ASSERT_EQ(battle.Restore(start), std::nullopt);
  EXPECT_EQ(battle.state().setup().rows_in_use(), 1024);
  EXPECT_EQ(battle.hash(), hash);
}

}  // namespace

}  // namespace phalanx
