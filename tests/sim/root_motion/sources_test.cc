#include "sim/combat/vitals.h"
#include "sim/root_motion/source_pool.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr double kMillimetre = 0.001;
constexpr double kHeroHalfWidth = 0.45;  // Against walls: nine tenths of its radius.
constexpr uint32_t kOther = 0;
constexpr uint32_t kHero = 1;

// Goes 1 m ahead and 1 m up in its first half, then 1 m ahead and 0.5 m right in its second.
constexpr const char* kClip = R"(
[clips.hop]
seconds = 1
root_motion = [[0, [0, 0, 0]], [0.5, [1, 0, 1]], [1, [2, 0.5, 1]]]
windows = [{ name = "up", start = 0.1, end = 0.5 }, { name = "over", start = 0.6, end = 1 }]
)";

std::string Scenario(const std::string& sources, int rate = 30,
                     const std::string& map = "size = [200, 200]") {
  return "tick_rate = " + std::to_string(rate) + "\n[map]\n" + map +
         "\n[[slot]]\nteam = 'red'\nhero = 'hero'\nat = [50, 50]\n" +
         ArmyOf("red", "spearman", 1, 70, 50, "order = 'hold'") + kClip + sources;
}

// A hero at (50, 50), facing east, whose player does nothing; and a spearman at (70, 50).
class Rider : public Battle {
 public:
  explicit Rider(const std::string& sources, int rate = 30)
      : Rider(Bake(Scenario(sources, rate))) {}
  explicit Rider(const Pack& pack) : Battle(pack) { Do(JoinCommand(0, "")); }

  SourceRequest Request(const std::string& name, Vec3 aim, AgentId target = {}) const {
    return {kHero, pack().Find(pack().sources, name), aim, target};
  }
  void Apply(const std::string& name, Vec3 aim = Point(60, 50, 0), AgentId target = {}) {
    Edit<Events<SourceRequest>>().Post(Request(name, aim, target));
    kApplySourceRequests.run(mutable_state(), {}, /*lane=*/0);
  }
  const Pool<Source>& sources() const { return Get<Sources>().pool; }
  Source& Find(const std::string& name) {
    return *Edit<Sources>().Find(kHero, pack().Find(pack().sources, name));
  }
  double RunOut() {
    return RunUntil([this] { return sources().empty(); }, 20);
  }
  Vec3 Moved() const { return At(kHero) - Point(50, 50, 0); }
  std::vector<SourceEnd> Ends() const {
    std::vector<SourceEnd> ends;
    for (const SourceEnded& ended : EventsOf<SourceEnded>()) ends.push_back(ended.why);
    return ends;
  }
};

std::string Override(const std::string& name, const std::string& keys) {
  return "[sources." + name + "]\nmode = 'override'\nfinish = 'set'\n" + keys + "\n";
}

TEST(SourceErrors, NameTheirPlaceAndCause) {
  const auto errors = [](const std::string& mod) {
    return BakeErrors("content = ['mod']\n" + Scenario(""), {{"mod/sources.toml", "[s]\n" + mod}});
  };
  EXPECT_THAT(errors("type = 'move_to'\nduration = 0"),
              HasSubstr("sources.toml:3: duration is zero"));
  EXPECT_THAT(errors("type = 'move_to'\nduration = -1"),
              HasSubstr("sources.toml:3: duration is negative"));
  EXPECT_THAT(errors("type = 'move_to'\ntime_curve = []"), HasSubstr("sources.toml:3: time_curve"));
  EXPECT_THAT(errors("type = 'move_to'\ntime_curve = [[1, 0], [0, 1]]"),
              HasSubstr("sources.toml:3: at must be later"));
  EXPECT_THAT(errors("type = 'animation'\nclip = 'hopp'"),
              testing::ContainsRegex("sources.toml:3: .*hopp"));
  EXPECT_THAT(errors("type = 'glide'"), HasSubstr("sources.toml:2: type 'glide' is not one of"));
  EXPECT_THAT(errors("type = 'animation_warped'\nclip = 'hop'\nlegs = [{ window = 'down' }]"),
              HasSubstr("sources.toml:4: window is not a window of the clip"));
}

struct EndPoint {
  const char* name;
  const char* keys;
  double x, y, z;  // From the start, for an aim 8 m east and 6 m north of it: ahead is (0.8, 0.6).
};

// No duration is a whole number of ticks at every rate.
const EndPoint kEndPoints[] = {
    {"constant", "type = 'constant_force'\nvelocity = [10, 0, 2]\nduration = 0.73", 5.84, 4.38,
     1.46},
    {"constant_fast", "type = 'constant_force'\nvelocity = [100, 0, 0]\nduration = 0.375", 30, 22.5,
     0},
    // The curve's mean is 0.25 * 1 + 0.75 * 1.25.
    {"constant_curve",
     "type = 'constant_force'\nvelocity = [0, 5, 0]\nduration = 0.64\nstrength_curve = [[0, 0], "
     "[0.25, 2], [1, 0.5]]",
     0.6 * 3.8, -0.8 * 3.8, 0},
    {"radial", "type = 'radial_force'\nstrength = 4\nradius = 50\nduration = 0.55", -1.76, -1.32,
     0},
    {"radial_to_rim", "type = 'radial_force'\nstrength = 40\nradius = 15\nduration = 0.55", -4, -3,
     0},
    {"radial_pull", "type = 'radial_force'\nstrength = -40\nradius = 15\nduration = 0.55", 8, 6, 0},
    // r' = 20 (1 - r / 20), so r = 20 - 10 exp(-t), which at 0.75 s is 10 + 5.27633.
    {"radial_falloff",
     "type = 'radial_force'\nstrength = 20\nradius = 20\nduration = 0.75\ndistance_curve = [[0, "
     "1], [1, 0]]",
     -0.8 * 5.27633, -0.6 * 5.27633, 0},
    {"radial_fixed",
     "type = 'radial_force'\nstrength = 4\nradius = 50\nduration = 0.55\ndirection = [0, 0, 1]", 0,
     0, 2.2},
    {"move_to", "type = 'move_to'\nduration = 0.77\ntime_curve = [[0, 0], [0.3, 0.7], [1, 1]]", 8,
     6, 0},
    {"move_to_offset",
     "type = 'move_to'\nduration = 0.77\noffset = [[0, [0, 0, 0]], [1, [0, 5, 1]]]", 11, 2, 1},
    {"move_to_late", "type = 'move_to'\nduration = 0.77\nstart_time = 0.3", 8, 6, 0},
    {"move_to_short", "type = 'move_to'\nduration = 0.77\nstop_short = 5\nrestrict_speed = true", 4,
     3, 0},
    {"dynamic", "type = 'move_to_dynamic'\nduration = 0.41", 8, 6, 0},
    {"jump", "type = 'jump'\ndistance = 5\nheight = 2\nduration = 0.83", 4, 3, 0},
    {"jump_landing",
     "type = 'jump'\ndistance = 5\nheight = 2\nduration = 0.83\nuntil_landing = true", 4, 3, 0},
    {"parabola", "type = 'parabola'\nheight = 3\nsegments = 7\nduration = 0.91", 8, 6, 0},
    {"path",
     "type = 'path'\nlegs = [{ along = 0, point = [0, 3, 1], duration = 0.33 }, { point = [5, 0, "
     "0], duration = 0.52 }]",
     12, 9, 0},
    {"animation", "type = 'animation'\nclip = 'hop'\nplay_rate = 1.3", 1.9, 0.8, 1},
    {"animation_live", "type = 'animation'\nclip = 'hop'\nlive = true", 2, -0.5, 1},
    {"animation_range", "type = 'animation'\nclip = 'hop'\nclip_start = 0.25\nclip_end = 0.5", 0.4,
     0.3, 0.5},
    {"adjusted", "type = 'animation_adjusted'\nclip = 'hop'\nplay_rate = 0.7", 8, 6, 0},
    {"adjusted_ahead",
     "type = 'animation_adjusted'\nclip = 'hop'\nadjust_y = false\nadjust_z = false", 8.3, 5.6, 1},
    {"warped",
     "type = 'animation_warped'\nclip = 'hop'\nplay_rate = 1.1\nlegs = [{ window = 'up', along = "
     "0.5, point = [0, 0, 2] }, { window = 'over' }]",
     8, 6, 0},
};

TEST(Sources, EachEndsWithinAMillimetreAtEveryTickRateAndAsPredicted) {
  std::string all;
  for (const EndPoint& end : kEndPoints) all += Override(end.name, end.keys);
  for (const int rate : {10, 30, 60, 120}) {
    const Pack pack = Bake(Scenario(all, rate));
    for (const EndPoint& end : kEndPoints) {
      SCOPED_TRACE(std::string(end.name) + " at " + std::to_string(rate));
      Rider rider(pack);
      const SourceRequest request = rider.Request(end.name, Point(58, 56, 0));
      const Vec3 foreseen = PredictSource(rider.state(), request, 10_fx);
      const Vec3 foreseen_early = PredictSource(rider.state(), request, 0.2_fx);
      rider.Apply(end.name, request.aim);
      rider.Run(0.1);
      const Vec3 foreseen_running = PredictSource(rider.state(), rider.sources()[0], 10_fx);
      rider.Run(0.1);
      EXPECT_EQ(rider.At(kHero), foreseen_early);
      rider.Reload();
      rider.RunOut();
      EXPECT_LT(Distance(rider.Moved(), Point(end.x, end.y, end.z)), kMillimetre)
          << testing::PrintToString(rider.Moved());
      EXPECT_EQ(rider.At(kHero), foreseen);
      EXPECT_EQ(rider.At(kHero), foreseen_running);
    }
  }
}

TEST(Sources, APathOfFiveLegsPassesEachPointOnTimeAndTurnsOnEach) {
  Rider rider(Override("tour", R"(type = 'path'
legs = [
  { along = 0, point = [4, 0, 0], duration = 0.5 },
  { along = 0, point = [4, -4, 1], duration = 0.2, rotation = "face_target" },
  { along = 0, point = [0, -4, 0], duration = 1, time_curve = [[0, 0], [0.5, 0.25], [1, 1]] },
  { along = 0.5, point = [0, 2, 0], duration = 0.3, rotation = "yaw", yaw = -30 },
  { duration = 0.4, offset = [[0, [0, 0, 0]], [0.5, [0, 0, 3]], [1, [0, 0, 0]]] },
])"));
  rider.Apply("tour");
  const auto expect_after = [&](double seconds, Vec3 point, double yaw) {
    rider.Run(seconds);
    EXPECT_LT(Distance(rider.Moved(), point), 2 * kMillimetre)
        << testing::PrintToString(rider.Moved());
    EXPECT_NEAR(rider.YawOf(kHero), yaw, 0.05);
  };
  expect_after(0.5, Point(4, 0, 0), 0);
  expect_after(0.2, Point(4, 4, 1), 90);
  expect_after(0.5, Point(3, 4, 0.75), 90);
  expect_after(0.5, Point(0, 4, 0), 90);
  expect_after(0.3, Point(5, -2, 0), 330);
  expect_after(0.2, Point(7.5, -1, 3), 330);
  expect_after(0.2, Point(10, 0, 0), 330);
}

TEST(Sources, ATurnAcrossZeroTakesTheShortWay) {
  Rider rider(Override("spin", "type = 'constant_force'\nrotation = 'yaw'\nyaw = 20"));
  rider.Edit<Bodies>().yaw[kHero] = rider.Edit<Intents>().yaw[kHero] = Angle::FromDegrees(340_fx);
  rider.Apply("spin");
  for (const double yaw : {348, 356, 4, 12, 20, 20}) {
    rider.Run(0.2);
    EXPECT_NEAR(rider.YawOf(kHero), yaw, 0.02);
  }
}

TEST(Sources, AParabolaArcsBetweenLevelPoints) {
  Rider rider(Override("arc", "type = 'parabola'\nheight = 4") +
              Override("tent", "type = 'parabola'\nheight = 4\nsegments = 2"));
  rider.Apply("arc");
  rider.Run(0.2);
  EXPECT_LT(Distance(rider.Moved(), Point(2, 0, 2.56)), kMillimetre);
  rider.RunOut();
  rider.Apply("tent", Point(50, 50, 0));
  rider.Run(0.2);
  EXPECT_LT(Distance(rider.Moved(), Point(8, 0, 1.6)), kMillimetre);
}

TEST(Sources, AWarpReachesEachWindowsPointAndFacing) {
  Rider rider(Override(
      "over",
      "type = 'animation_warped'\nclip = 'hop'\nlegs = [{ window = 'up', along = 0.3, point = [0, "
      "0, 2], rotation = 'yaw', yaw = 45 }, { window = 'over', rotation = 'yaw', yaw = -90 }]"));
  rider.Apply("over");
  rider.Run(0.5);
  EXPECT_LT(Distance(rider.Moved(), Point(3, 0, 2)), kMillimetre);
  EXPECT_NEAR(rider.YawOf(kHero), 45, 0.02);
  rider.RunOut();
  EXPECT_NEAR(rider.YawOf(kHero), 270, 0.02);
}

TEST(Sources, AQueueOfThreePlaysInTurn) {
  Rider rider(Override("step", "type = 'move_to'\napply = 'queue'\nduration = 0.5"));
  const Vec3 corners[] = {Point(55, 50, 0), Point(55, 58, 0), Point(40, 40, 0)};
  for (const Vec3 corner : corners) rider.Apply("step", corner);
  for (const Vec3 corner : corners) {
    rider.Run(0.5);
    EXPECT_EQ(rider.At(kHero), corner);
    EXPECT_THAT(rider.Ends(), ElementsAre(SourceEnd::kFinished));
  }
}

TEST(Sources, AHiddenOverrideAgesAndActsOnceUncovered) {
  Rider rider(
      Override("low", "type = 'constant_force'\nvelocity = [10, 0, 0]") +
      Override("high",
               "type = 'constant_force'\nvelocity = [0, -5, 0]\nduration = 0.4\npriority = 1") +
      Override("equal", "type = 'constant_force'\nvelocity = [-99, 0, 0]"));
  for (const char* name : {"low", "high", "equal"}) rider.Apply(name);
  rider.Run(0.4);
  EXPECT_LT(Distance(rider.Moved(), Point(0, 2, 0)), kMillimetre);
  rider.RunOut();
  EXPECT_LT(Distance(rider.Moved(), Point(6, 2, 0)), kMillimetre);
}

TEST(Sources, AdditiveOnesSumWithEachOtherAndWithAnOverride) {
  Rider rider(Override("go", "type = 'move_to'") +
              "[sources.wind]\ntype = 'constant_force'\nvelocity = [0, 2, 0]\n");
  for (const char* name : {"go", "wind", "wind"}) rider.Apply(name);
  rider.RunOut();
  EXPECT_LT(Distance(rider.Moved(), Point(10, -4, 0)), kMillimetre);
}

TEST(Sources, ApplyModesReplaceRaiseAndBlock) {
  const auto twice = [](const std::string& mode) {
    auto rider = std::make_unique<Rider>(
        Override("s", "type = 'move_to'\npriority = 7\napply = '" + mode + "'"));
    rider->Apply("s", Point(60, 50, 0));
    rider->Apply("s", Point(40, 50, 0));
    return rider;
  };
  const auto added = twice("add");
  EXPECT_EQ(added->sources()[1].ordinal, 1);
  EXPECT_EQ(added->Find("s").aim.x, 60_fx);
  const auto replaced = twice("replace");
  EXPECT_THAT(replaced->Ends(), ElementsAre(SourceEnd::kReplaced));
  EXPECT_EQ(replaced->Find("s").aim.x, 40_fx);
  const auto raised = twice("raise");
  EXPECT_EQ(raised->sources().size(), 2U);
  EXPECT_EQ(raised->Find("s").priority, 8);
  const auto blocked = twice("block");
  ASSERT_EQ(blocked->sources().size(), 1U);
  EXPECT_EQ(blocked->Find("s").aim.x, 60_fx);
}

TEST(Sources, ANinthTakesThePlaceOfTheWeakestUnlessItIsWeakerStill) {
  Rider rider(Override("s", "type = 'move_to'") +
              Override("weak", "type = 'move_to'\npriority = -1"));
  for (int i = 0; i < 8; ++i) rider.Apply("s", Point(51 + i, 50, 0));
  rider.Apply("weak");
  EXPECT_EQ(rider.sources().size(), 8U);
  EXPECT_EQ(rider.sources()[0].aim.x, 51_fx);
  rider.Apply("s");
  EXPECT_EQ(rider.sources().size(), 8U);
  EXPECT_EQ(rider.sources()[0].aim.x, 52_fx);
  EXPECT_THAT(rider.Ends(), ElementsAre(SourceEnd::kReplaced));
}

TEST(Sources, FinishModesKeepSetOrClampTheVelocity) {
  const auto velocity_after = [](const std::string& finish) {
    Rider rider(
        "[sources.s]\ntype = 'constant_force'\nmode = 'override'\nvelocity = [12, 0, 9]\nduration "
        "= 0.25\n" +
        finish);
    rider.Apply("s");
    rider.RunOut();
    return WithZ(rider.Get<Bodies>().velocity[kHero], rider.Get<Bodies>().climb[kHero]);
  };
  EXPECT_LT(Distance(velocity_after(""), Point(12, 0, 9)), 0.01);
  EXPECT_LT(
      Distance(velocity_after("finish = 'set'\nfinish_velocity = [1, 2, 3]"), Point(1, -2, 3)),
      0.01);
  EXPECT_LT(Distance(velocity_after("finish = 'clamp'\nfinish_speed = 4"), Point(4, 0, 4)), 0.01);
}

TEST(Sources, IgnoringZLeavesTheAgentToGravity) {
  Rider rider(Override("s", "type = 'constant_force'\nvelocity = [3, 0, 9]\nignore_z = true"));
  rider.Edit<Bodies>().z[kHero] = 20_fx;
  rider.Apply("s");
  rider.RunOut();
  EXPECT_LT(Distance(rider.Moved(), Point(3, 0, 20 - 9.81 / 2)), 2 * kMillimetre);
}

TEST(Sources, AnEndlessForceLastsUntilItIsRemoved) {
  Rider rider(Override("belt", "type = 'constant_force'\nvelocity = [0, 1.7, 0]\nduration = -1"));
  rider.Apply("belt");
  rider.Run(20);
  EXPECT_LT(Distance(rider.Moved(), Point(0, -34, 0)), kMillimetre);
  rider.Edit<Sources>().End(kHero, {}, SourceEnd::kRemoved,
                            rider.Edit<Events<SourceEnded>>().outbox(0));
  EXPECT_THAT(rider.Ends(), ElementsAre(SourceEnd::kRemoved));
  rider.Advance();
  EXPECT_TRUE(rider.sources().empty());
}

TEST(Sources, ANewTargetOrDurationCausesNoJump) {
  Rider rider(Override("chase", "type = 'move_to_dynamic'\nduration = 2"));
  rider.Apply("chase");
  rider.Run(1);
  Retarget(rider.Find("chase"), Point(55, 62, 0));
  Retime(rider.Find("chase"), rider.pack().rate(), 4_fx);
  for (int tick = 0; tick < 60; ++tick) {  // 12 m north, evenly, in the 2 s that are left.
    const Vec3 before = rider.At(kHero);
    rider.Advance();
    ASSERT_LT(Distance(rider.At(kHero) - before, Point(0, 0.2, 0)), kMillimetre) << tick;
  }
  EXPECT_EQ(rider.At(kHero), Point(55, 62, 0));
  EXPECT_TRUE(rider.sources().empty());
}

TEST(Sources, OnlyDynamicAndLiveOnesFollowATargetAndADeadOneStaysWhereItWas) {
  const std::pair<const char*, double> cases[] = {
      {"type = 'move_to'", 0},
      {"type = 'move_to_dynamic'", 4},
      {"type = 'animation_adjusted'\nclip = 'hop'", 0},
      {"type = 'animation_adjusted'\nclip = 'hop'\nlive = true", 4},
      {"type = 'animation_warped'\nclip = 'hop'\nlegs = [{ window = 'over' }]\nlive = true", 4}};
  for (const auto& [keys, north] : cases) {
    Rider rider(Override("s", keys));
    rider.Apply("s", {}, rider.IdOf(kOther));
    rider.Run(0.3);
    rider.Edit<Bodies>().position[kOther] = Point(70, 54);
    rider.Advance();
    rider.Edit<Agents>().life[kOther] = Life::kDying;
    rider.Edit<Bodies>().position[kOther] = Point(90, 90);
    rider.RunOut();
    EXPECT_LT(Distance(rider.Moved(), Point(20, north, 0)), kMillimetre) << keys;
  }
}

// 100 m square, with a wall one cell thick at x = 60 that is a gate of team red.
std::string Walled(const std::string& sources, int rate) {
  return Scenario(
      sources + "[[gate]]\nname = 'g'\nfrom = [60, 0]\nto = [60.25, 100]\nteam = 'red'\n", rate,
      "size = [100, 100]\ncell_size = 0.25");
}

TEST(Sources, ADashAtAHundredMetresASecondStopsAtAOneCellWall) {
  for (const int rate : {10, 30, 120}) {
    Rider rider(
        Bake(Walled(Override("rush", "type = 'constant_force'\nvelocity = [100, 0, 0]"), rate)));
    rider.Apply("rush", Point(60, 51, 0));
    rider.RunOut();
    EXPECT_NEAR(Real(rider.At(kHero).x), 60 - kHeroHalfWidth, kMillimetre);
    EXPECT_NEAR(Real(rider.Moved().y), 100 / std::sqrt(101), 0.01) << "it slides along the wall";
  }
}

TEST(Sources, AMoveToCatchesUpAfterBeingBlockedUnlessItsSpeedIsRestricted) {
  for (const bool restricted : {false, true}) {
    Rider rider(Bake(Walled(Override("s", "type = 'move_to'\nduration = 4\nrestrict_speed = " +
                                              std::string(restricted ? "true" : "false")),
                            30)));
    rider.Apply("s", Point(90, 50, 0));
    rider.Run(3);
    rider.Do(GateCommand(0, 0, true));
    rider.RunOut();
    EXPECT_NEAR(Real(rider.At(kHero).x), restricted ? 70 - kHeroHalfWidth : 90, 0.01);
  }
}

// A plateau 6 m high west of x = 53, and a slope of 1 in 4 up from x = 60.
Pack WithHeights(Pack pack) {
  for (uint32_t cell = 0; cell < 200 * 200; ++cell) {
    const int x = static_cast<int>(cell % 200);
    pack.heights.push_back(x < 53 ? 6_fx : Fixed::Ratio(std::max(0, x - 60), 4));
  }
  return pack;
}

TEST(Height, AHeroFallsOffALedgeLandsAndCannotClimbBack) {
  Rider rider(WithHeights(Bake(Scenario(""))));
  const auto airborne = [&] { return rider.Get<Bodies>().airborne[kHero] != 0; };
  EXPECT_EQ(rider.At(kHero).z, 6_fx);
  rider.Do(InputCommand(0, {Point(0.5, 0)}));
  rider.RunUntil(airborne, 5);
  EXPECT_NEAR(Real(rider.At(kHero).x), 53, 0.11);
  EXPECT_NEAR(rider.RunUntil([&] { return !airborne(); }, 5), std::sqrt(2 * 6 / 9.81), 0.04);
  EXPECT_EQ(rider.At(kHero).z, 0_fx);
  rider.Do(InputCommand(0, {Point(-1, 0)}));
  rider.Run(3);
  EXPECT_NEAR(Real(rider.At(kHero).x), 53.45, kMillimetre);
  EXPECT_EQ(rider.At(kHero).z, 0_fx);
}

TEST(Height, AHeroKeepsToASlopeBothWays) {
  Rider rider(WithHeights(Bake(Scenario(""))));
  rider.Edit<Bodies>().position[kHero] = Point(80, 90);
  rider.Edit<Bodies>().z[kHero] = 4.875_fx;
  for (const double way : {1, -1}) {
    rider.Do(InputCommand(0, {Point(way, 0)}));
    for (int tick = 0; tick < 60; ++tick, rider.Advance()) {
      ASSERT_EQ(rider.Get<Bodies>().airborne[kHero], 0);
      ASSERT_NEAR(Real(rider.At(kHero).z), (Real(rider.At(kHero).x) - 60.5) / 4, kMillimetre);
    }
  }
}

TEST(Height, AJumpRisesAsGravitySaysAtEveryTickRate) {
  for (const int rate : {10, 30, 120}) {
    Rider rider("[units.hero]\njump_speed = 4.905\n", rate);
    rider.Do(InputCommand(0, {.buttons = HeroInput::kJump}));
    rider.Run(0.5 - 1.0 / rate);
    EXPECT_NEAR(Real(rider.At(kHero).z), 9.81 / 8, 2 * kMillimetre);
  }
}

TEST(Height, AJumpUntilLandingOutlastsItsDurationOffALedge) {
  Rider rider(WithHeights(Bake(
      Scenario(Override("s", "type = 'jump'\ndistance = 4\nheight = 1\nuntil_landing = true")))));
  rider.Apply("s");
  // It leaves its arc at 6 m, falling at 4 m/s: 6 = 4 t + 4.905 t^2.
  EXPECT_NEAR(rider.RunOut(), 1 + 0.771, 0.04);
  EXPECT_EQ(rider.At(kHero).z, 0_fx);
  EXPECT_NEAR(Real(rider.Moved().x), 4 * 1.771, 0.15);
}

}  // namespace
}  // namespace phalanx
