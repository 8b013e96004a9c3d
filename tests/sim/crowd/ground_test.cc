#include "sim/agents/squads.h"
#include "sim/vision/vision.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {
namespace {

// The seconds that a lone agent takes from x = 10 to x = 110.
double CrossingTime(const Pack& pack) {
  Battle battle(pack);
  return battle.RunUntil([&] { return CountEastOf(battle, 110) == 1; }, 200);
}

Pack Crossing(const std::string& unit, const std::vector<Patch>& patches) {
  return Bake(kOnMap + ArmyOf("red", unit, 1, 10, 20, MoveTo(125, 20)), MapWith(130, 60, patches));
}

TEST(Ground, SetsTheSpeedOfEachMovementClass) {
  for (const auto& [unit, in_mud] : {std::pair("swordsman", 0.6), {"cavalry", 0.4}}) {
    const double plain = CrossingTime(Crossing(unit, {}));
    EXPECT_NEAR(plain / CrossingTime(Crossing(unit, {{0, 0, 130, 60, 'S'}})), in_mud, 0.03) << unit;
    EXPECT_GT(plain / CrossingTime(Crossing(unit, {{0, 0, 130, 60, 'R'}})), 1.1) << unit;
  }
}

TEST(Ground, RoutesGoRoundMudOnlyWhenThatIsQuicker) {
  const auto seconds_in_mud = [](int east) {
    Battle battle(Crossing("cavalry", {{40, 0, east, 40, 'S'}}));
    int ticks = 0;
    const auto is_there = [&] {
      const Vec3 at = battle.At(0);
      ticks += at.x > 40.5_fx && Real(at.x) < east - 0.5 && at.y < 39.5_fx ? 1 : 0;
      return at.x > 110_fx;
    };
    EXPECT_LT(battle.RunUntil(is_there, 60), 60);
    return ticks / 30.0;
  };
  EXPECT_LT(seconds_in_mud(90), 1);  // It may clip the corners. Straight across would take 15 s.
  EXPECT_GT(seconds_in_mud(42), 0);
}

TEST(Ground, UphillIsSlowerAndDownhillIsNot) {
  const auto time_at = [](double gradient) {
    Pack pack = Crossing("swordsman", {});
    RaiseGround(pack, [&](double x, double /*y*/) { return 30 + gradient * x; });
    return CrossingTime(pack);
  };
  EXPECT_GT(time_at(0.2), time_at(0) * 1.2);
  EXPECT_NEAR(time_at(-0.2), time_at(0), 0.5);
}

TEST(Ground, CoverStopsItsShareOfMissiles) {
  const auto damage_on = [](char letter) {
    Battle battle(std::string(kOnMap) + "[units.spearman]\ntree = 'none'\nhealth = 10000" +
                      ArmyOf("red", "spearman", 100, 50, 30, "order = 'hold'") +
                      ArmyOf("blue", "archer", 100, 30, 30, "order = 'hold'"),
                  MapWith(80, 60, {{40, 0, 80, 60, letter}}));
    battle.Run(40);
    double damage = 0;
    for (uint32_t row = 0; row < 100; ++row) damage += 10000 - battle.HealthOf(row);
    return damage;
  };
  EXPECT_NEAR(damage_on('F') / damage_on('.'), 0.5, 0.08);
}

TEST(Ground, WoodsHideThoseInThemFromAllButTheNear) {
  const auto is_seen = [](char letter, double watcher_x) {
    Battle battle("fog = true\n" + std::string(kOnMap) +
                      ArmyOf("red", "archer", 1, watcher_x, 30, "order = 'hold'") +
                      ArmyOf("blue", "spearman", 1, 50, 30, "order = 'hold'"),
                  MapWith(80, 60, {{40, 0, 80, 60, letter}}));
    battle.Run(1);
    return TeamSees(battle.state(), 0, 1);
  };
  EXPECT_TRUE(is_seen('.', 28));
  EXPECT_FALSE(is_seen('F', 28));
  EXPECT_TRUE(is_seen('F', 46));
}

}  // namespace

}  // namespace phalanx
