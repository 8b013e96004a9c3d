
#include "sim/agents/tree_memory.h"
#include "sim/combat/damage.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/vitals.h"
#include "sim/core/node_type.h"
#include "sim/standard_registry.h"
#include "tests/sim/tactics/field.h"

namespace phalanx {
namespace {

TEST(Targets, ArchersShootDownFromACliff) {
  const auto damage_from = [](double height) {
    Pack pack = Bake("fog = true\nmap.size = [100, 60]\n" +
                     ArmyOf("red", "archer", 40, 38.5, 30, kHold + Columns(20)) +
                     ArmyOf("blue", "swordsman", 40, 60, 30, kHold + kWest + Columns(20)));
    RaiseGround(pack, [&](uint32_t x, uint32_t /*y*/) { return x < 40 ? height : 0; });
    return DamageIn(pack, 30);
  };
  const double level = damage_from(0.5);
  EXPECT_GT(level, 300);
  EXPECT_GE(damage_from(4), level / 2);
}

TEST(Targets, ArchersBehindARidgeWalkOnAndWasteNoArrowOnIt) {
  for (const std::string fog : {"true", "false"}) {
    Pack pack =
        Bake("fog = " + fog + "\nmap.size = [120, 60]\n" + ArmyOf("red", "archer", 40, 15, 30) +
             ArmyOf("blue", "swordsman", 20, 78, 30, kHold + kWest));
    RaiseGround(pack, [](uint32_t x, uint32_t /*y*/) {
      return std::max(0.0, 9 - std::abs(x - 60.0) * 0.7);
    });
    Battle battle(pack);
    int shots = 0;
    int stopped = 0;
    for (int tick = 0; tick < 1800; ++tick) {
      battle.Advance();
      for (const Projectile& shot : battle.Get<Projectiles>().in_flight) {
        shots += shot.launched == battle.tick() ? 1 : 0;
        stopped += shot.launched == battle.tick() && shot.stopped ? 1 : 0;
      }
    }
    EXPECT_GT(DamageBy(battle, kRed), 100) << fog;
    EXPECT_LT(stopped * 5, shots) << fog;
  }
}

TEST(Targets, ManyEnemiesBehindAWallDoNotHideOneWhoIsFurtherAndInTheOpen) {
  Battle battle(kOnMap + ArmyOf("red", "archer", 1, 18.5, 30, kHold) +
                    ArmyOf("blue", "swordsman", 1, 5, 55, kHold) +
                    ArmyOf("blue", "swordsman", 200, 32, 30, kHold),
                MapWith(60, 60, {{20, 0, 24, 60}}));
  battle.Run(3);
  EXPECT_EQ(battle.Get<TreeMemory>().TargetOf(0), battle.IdOf(1));
}

TEST(Targets, AnArcherShootsOnlyWhatItsTeamSees) {
  const std::string armies = ArmyOf("red", "archer", 10, 100, 100, kHold) +
                             ArmyOf("blue", "spearman", 10, 135, 100, kHold);
  const std::string short_sight = Plain("fog = true\nunits.archer.sight = 20");
  EXPECT_EQ(DamageIn(Bake(short_sight + armies), 10), 0);
  EXPECT_GT(
      DamageIn(Bake(short_sight + armies + ArmyOf("red", "spearman", 1, 120, 120, kHold)), 10), 0);
}

TEST(Targets, HeightLengthensAShot) {
  for (const double height : {0, 10}) {
    Pack pack = Bake(Plain() + ArmyOf("red", "archer", 10, 97, 100, kHold + Columns(10)) +
                     ArmyOf("blue", "spearman", 30, 147, 100, kHold));
    RaiseGround(pack, [&](uint32_t x, uint32_t /*y*/) { return x < 98 ? height : 0; });
    EXPECT_EQ(DamageIn(pack, 10) > 0, height > 0);
  }
}

TEST(Targets, TheNamedTargetDiesThoughOthersAreNearer) {
  for (const std::string unit : {"archer", "swordsman"}) {
    Battle battle(
        Plain("units.mage.tree = 'none'\nunits.spearman = { tree = 'none', health = 600 }") +
        ArmyOf("red", unit, 30, 30, 50, kHold + Columns(10)) +
        ArmyOf("blue", "mage", 1, 57, 56, kHold) + ArmyOf("blue", "spearman", 10, 49, 44, kHold));
    battle.Do(AttackCommand(0, {0}, {}, battle.IdOf(30)));
    EXPECT_LE(battle.RunUntil([&] { return !battle.IsAlive(30); }, 60), unit == "archer" ? 10 : 15)
        << unit;
  }
}

TEST(Targets, ShotsSpreadOverTheEnemySquad) {
  const auto scenario = [](const std::string& health) {
    return Bake("map.size = [100, 60]\nunits.spearman = { tree = 'none', health = " + health +
                " }\n" + ArmyOf("red", "archer", 200, 30, 30, kHold + Columns(20)) +
                ArmyOf("blue", "spearman", 60, 52, 30, kHold + Columns(8) + "spacing = 2"));
  };
  const Pack sturdy = scenario("10000");
  const double rate = (DamageIn(sturdy, 20) - DamageIn(sturdy, 5)) / 15;
  Battle battle(scenario("60"));
  EXPECT_LE(battle.RunUntil([&] { return battle.ended(); }, 100), 2 * (60 * 60 / rate + 2.5));
}

TEST(Targets, ALineDoesNotSwingInUnison) {
  const auto most_blows_on_a_tick = [](const std::string& settings) {
    Battle battle(Plain(settings + "\nunits.spearman.health = 10000") +
                  ArmyOf("red", "spearman", 100, 99, 100, kHold + Columns(100)) +
                  ArmyOf("blue", "spearman", 100, 101, 100, kHold + kWest + Columns(100)));
    size_t most = 0;
    for (int tick = 0; tick < 300; ++tick) {
      battle.Advance();
      most = std::max(most, battle.EventsOf<Blow>().size());
    }
    return most;
  };
  EXPECT_LT(most_blows_on_a_tick("") * 3,
            most_blows_on_a_tick("cooldown_jitter = 0\nfirst_blow_delay = 0"));
}

TEST(Targets, ArchersRunOutOfArrowsAndDrawTheirKnives) {
  Battle battle(
      Plain("units.archer.resource = 3\nunits.spearman = { tree = 'none', health = 10000 }") +
      ArmyOf("red", "archer", 10, 100, 100) + ArmyOf("blue", "spearman", 10, 130, 100));
  size_t shots = 0;
  size_t stabs = 0;
  for (int tick = 0; tick < 900; ++tick) {
    battle.Advance();
    shots += battle.EventsOf<Launch>().size();
    stabs += std::ranges::count(battle.EventsOf<Blow>(), Reach::kByHand, &Blow::reach);
  }
  EXPECT_EQ(shots, 30U);
  EXPECT_GT(stabs, 30U);
}

TEST(Targets, TheStandardTreesKeepABuiltInNodeWhoseNameAGameHasTaken) {
  static constexpr NodeType kGames{
      .names = "HasAmmunition",
      .run = [](Mind& /*mind*/, const Node& /*node*/) { return Status::kFailure; }};
  Registry registry = StandardRegistry();
  registry.AddNodeType(kGames);
  const std::string scenario = Plain() + ArmyOf("red", "archer", 10, 100, 100, kHold) +
                               ArmyOf("blue", "spearman", 10, 130, 100, kHold);
  Battle battle(Bake(scenario, {}, registry), 1, {}, registry);
  battle.Run(8);
  EXPECT_GT(DamageBy(battle, kRed), 0);
}

TEST(Hunting, PursuersGoTheSameWayWhicheverWayTheirQuarryTurnsUnseen) {
  std::vector<std::vector<Vec2>> ends;
  for (const double y : {10, 310}) {
    Battle battle("fog = true\nlast_team_wins = false\nmap.size = [220, 320]\n" +
                  ArmyOf("red", "swordsman", 20, 20, 160, kStop) +
                  ArmyOf("blue", "cavalry", 1, 60, 160, MoveTo(150, 160)));
    battle.Do(AttackCommand(0, {0}, {}, battle.IdOf(20)));
    battle.Run(11);
    battle.Do(MoveCommand(1, {1}, Point(150, y)));
    battle.Run(7);
    EXPECT_GT(SquadOf(battle, 0).centre.x, 60_fx) << "they go to where he was last seen";
    battle.Run(22);
    ends.push_back(PositionsOf(battle, kRed));
  }
  EXPECT_EQ(ends[0], ends[1]);
}

TEST(Hunting, WithNoEnemyKnownAHunterTriesItsStartAndThenSearches) {
  Battle battle("fog = true\nmap.size = [400, 300]\n" + ArmyOf("red", "cavalry", 30, 30, 150) +
                ArmyOf("blue", "swordsman", 5, 250, 150, MoveTo(380, 280)));
  EXPECT_LT(battle.RunUntil(
                [&] { return Within(SquadOf(battle, 0).centre - Point(250, 150), 60_fx); }, 60),
            30);
  battle.RunUntil([&] { return battle.ended(); }, 600);
  EXPECT_EQ(WinnerOf(battle), kRed);
}

TEST(Hunting, ArchersUnderACliffBackAwayUntilTheyHaveAShot) {
  Pack pack = Bake(Plain() + ArmyOf("red", "archer", 40, 116, 100) +
                   ArmyOf("blue", "spearman", 20, 128, 100, kHold));
  RaiseGround(pack, [](uint32_t x, uint32_t /*y*/) { return x >= 120 ? 5 : 0; });
  EXPECT_GT(DamageIn(pack, 40), 500);
}

TEST(Hunting, ArchersComeInRangeOfANamedManAtTheBackOfAColumn) {
  Battle battle(Plain("units.spearman.tree = 'none'") +
                ArmyOf("red", "archer", 40, 40, 100, kHold) +
                ArmyOf("blue", "spearman", 120, 120, 100, kWest + Columns(4)));
  battle.Do(AttackCommand(0, {0}, {}, battle.IdOf(159)));
  EXPECT_LT(battle.RunUntil([&] { return !battle.IsAlive(159); }, 60), 35);
}

}  // namespace
}  // namespace phalanx
