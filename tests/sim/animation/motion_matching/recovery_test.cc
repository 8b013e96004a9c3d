#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/hero_step.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

// A hero whose only clip walks straight ahead, at a fixed rate.
std::string StubbornWalker(const std::string& recovery) {
  return R"(rules = 2
map.size = [400, 400]
units.hero.tree = 'none'
schemas.path.channels = [{ measure = 'position', at = 1 }, { measure = 'heading', at = 1 }]
databases.hero = { schema = 'path', clips = [{ clip = 'hero/walk' }, { clip = 'hero/run_left', bias = 2 }] }
[matchers.hero]
play_rate = [1, 1]
playing_bias = -2
recovery = { )" +
         recovery + " }\n" + ArmyOf("red", "hero", 1, 200, 200);
}

RootGap GapIn(const Battle& battle) { return battle.Get<Matching>().GapOf(0); }

TEST(RootRecovery, TheDrawnRootFollowsTheClipUntilItsBound) {
  Battle battle(StubbornWalker("distance = 1, slip = 0"));
  const double pace = Real(battle.Get<PoseLibrary>().VelocityOf(0).x);
  battle.Run(0.4);
  EXPECT_LT(Distance(GapIn(battle).position, Point(0.4 * pace, 0)), 0.02);
  battle.Run(2);
  EXPECT_LT(Distance(GapIn(battle).position, Point(1, 0)), 0.01);
  EXPECT_EQ(battle.At(0).xy(), Point(200, 200));
  battle.Edit<Bodies>().position[0] = Point(20, 20);
  battle.Advance();
  EXPECT_EQ(GapIn(battle).position, Vec2{});
}

TEST(RootRecovery, TheDrawnFacingLagsATurnByAtMostItsBound) {
  Battle battle(StubbornWalker("angle = 30, steering = 0"));
  battle.Edit<Intents>().Go(0, Point(0, 1));
  battle.Run(1);
  EXPECT_NEAR(battle.YawOf(0), 90, 0.1);
  EXPECT_NEAR(GapIn(battle).yaw * 360.0 / Angle::kTurn, -30, 0.1);
}

TEST(RootRecovery, TheQueryClosesTheGapByItsRatioOverItsTime) {
  for (const auto& [keys, closed] : {std::pair("time = 0.5", 1.0),
                                     {"time = 2", 0.5},
                                     {"time = 0.5, translation_ratio = 0.25", 0.25}}) {
    Battle battle(StubbornWalker(std::string("distance = 0.4, ") + keys));
    battle.Edit<PoseTrace>().watched = 0;
    battle.Run(2);
    battle.RunUntil([&] { return !battle.Get<PoseTrace>().queries.empty(); }, 1);
    // The query is further from these clips than a feature can reach, so its reading is taken.
    const Vec3 wanted = battle.Get<PoseTrace>().queries.at(0).readings[0].value().value;
    EXPECT_LT(Distance(wanted, Point(-0.4 * closed, 0, 0)), 0.01) << keys;
  }
}

TEST(RootRecovery, AClientPredictsItsHerosDrawnRootExactly) {
  Battle battle(R"(rules = 2
map.size = [400, 400]
slot = [{ team = 'red', hero = 'hero' }]
matchers.hero.recovery = { distance = 0.3, angle = 40 })");
  battle.Do(InputCommand(0, {}));
  HeroStep step(battle.shared_pack(), TestRegistry());
  ASSERT_EQ(step.Restore(CaptureHero(battle.state(), 0)), std::nullopt);
  double widest = 0;
  for (int tick = 0; tick < 120; ++tick) {
    const HeroInput input{.direction = Direction(Angle::FromRaw(tick / 20 * 21000))};
    battle.Do(InputCommand(0, input));
    step.Advance(input);
    ASSERT_EQ(step.Capture(), CaptureHero(battle.state(), 0)) << tick;
    widest = std::max(widest, Distance(GapIn(battle).position, Vec2{}));
  }
  EXPECT_NEAR(widest, 0.3, 0.01);
}

}  // namespace
}  // namespace phalanx
