#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/root_motion/source_pool.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using testing::HasSubstr;

// Red glides 10 m in 2 s, which is longer than its montage, and comes down beside the second blue.
std::string Slam(const std::string& slam = "to = 'around_self'",
                 const std::string& skills = "'slam'",
                 const std::string& effects = "'glide', 'slam'") {
  return "[map]\nsize = [200, 200]\n" + ArmyOf("red", "post", 1, 100, 100) +
         ArmyOf("blue", "post", 1, 100, 102) + ArmyOf("blue", "post", 1, 110, 102) +
         "[sources.glide]\ntype = 'move_to'\nmode = 'override'\nduration = 2\nfinish = 'set'\n"
         "[effects.glide]\non = 'start'\nto = 'self'\nsource = 'glide'\n"
         "[effects.slam]\non = 'source_end'\nradius = 3\ndamage = 10\n" +
         slam +
         "\n[skills.glide]\naim = 'point'\neffects = ['glide']\n"
         "[skills.slam]\naim = 'point'\nrange = 10\neffects = [" +
         effects + "]\n[units.post]\nanimations = 'swordsman'\nskills = [" + skills + "]\n";
}

void Leap(Battle& battle) {
  battle.Edit<SkillQueue>().Enqueue({0, {}, Point(110, 100), Tick::Never(), 0});
  battle.Run(1.9);
  EXPECT_FALSE(battle.Get<Skills>().cast[0].skill);
  EXPECT_EQ(battle.HealthOf(2), 100);
}

TEST(Cooldowns, TheLongestRunsOutOnTimeAndStaysOutWhenItsTickWrapsRound) {
  Battle battle("tick_rate = 120\ntime_limit = 2000\n[map]\nsize = [20, 20]" +
                ArmyOf("red", "archer", 1, 5, 5, "order = 'hold'"));
  battle.Run(100);
  auto& cooldowns = battle.Edit<Cooldowns>();
  cooldowns.Start(0, 0, battle.tick(), 60'000);
  for (int64_t left = 60'000; left > -70'000; --left, battle.Advance())
    ASSERT_EQ(cooldowns.TicksLeft(0, 0, battle.tick()), std::max<int64_t>(left, 0));
}

TEST(SourceEndEffect, HappensOnceWhereTheSourceRunsOutAndSurvivesARestore) {
  Battle battle(Slam());
  Leap(battle);
  battle.Reload();
  EXPECT_NEAR(battle.RunUntil([&] { return battle.HealthOf(2) < 100; }, 1), 0.1, 0.001);
  battle.Run(3);
  EXPECT_EQ(battle.HealthOf(1), 100);
  EXPECT_NEAR(battle.HealthOf(2), 90, 0.01);
}

TEST(SourceEndEffect, DoesNotHappenIfTheSourceIsReplaced) {
  Battle battle(Slam() + "[sources.shove]\ntype = 'constant_force'\npriority = 1\n");
  Leap(battle);
  const auto shove = battle.pack().Find(battle.pack().sources, "shove");
  for (uint32_t i = 0; i < kMaxSourcesPerAgent; ++i)
    battle.Edit<Sources>().pool.Insert({.def = shove, .priority = 1});
  battle.Advance();
  ASSERT_EQ(battle.EventsOf<SourceEnded>().size(), 1U);
  EXPECT_EQ(battle.EventsOf<SourceEnded>()[0].why, SourceEnd::kReplaced);
  battle.Run(3);
  EXPECT_EQ(battle.HealthOf(2), 100);
}

TEST(SourceEndEffect, OneThatCouldNotWorkIsRefused) {
  EXPECT_THAT(BakeErrors(Slam("to = 'self'", "'slam'", "'slam'")), HasSubstr("needs another"));
  EXPECT_THAT(BakeErrors(Slam("to = 'target'")), HasSubstr("has no `target`"));
  EXPECT_THAT(BakeErrors(Slam("to = 'self'\nsource = 'glide'")), HasSubstr("for ever"));
  EXPECT_THAT(BakeErrors(Slam("to = 'self'", "'slam', 'glide'")), HasSubstr("gives too"));
}

}  // namespace
}  // namespace phalanx
