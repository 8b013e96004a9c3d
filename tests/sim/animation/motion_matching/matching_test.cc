#include <set>

#include "client/interpolator.h"
#include "inspect/pose_report.h"
#include "sim/ai/think.h"
#include "sim/hero_step.h"
#include "stream/stream_sender.h"
#include "stream/visible_agents.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

// Heroes with no tree, whose intents the test sets.
class Walkers : public Battle {
 public:
  explicit Walkers(const std::string& settings = "", int count = 1)
      : Battle("map.size = [400, 400]\nunits.hero.tree = 'none'\n" + settings +
               ArmyOf("red", "hero", count, 200, 200, "spacing = 3")) {
    Edit<PoseTrace>().watched = 0;
  }

  const MatchedAgent& matched(uint32_t row = 0) const { return *Get<Matching>().Find(row); }
  const PoseTrace& trace() const { return Get<PoseTrace>(); }
  bool searched() const { return !trace().queries.empty(); }
  bool jumped() const { return searched() && trace().chosen != PoseMatch::kNone; }
  std::string_view Playing() const {
    return pack().Read(pack().clips[pack().pose_runs[matched().playing().run].clip].name);
  }

  void Go(double x, double y = 0) { Edit<Intents>().Go(0, Point(x, y)); }

  // Changes its mind three times a second, and calls `visit` after each tick.
  void Fidget(int ticks, const auto& visit) {
    for (int i = 0; i < ticks; ++i) {
      if (i % 10 == 0) Go((i * 7 % 13) - 6, (i / 10 % 3) * 2 - 2);
      Advance();
      visit();
    }
  }
};

constexpr const char* kTwoDatabases = R"(
databases.slow = { schema = 'walker', clips = [{ clip = 'hero/stand' }, { clip = 'hero/walk' }] }
databases.fast = { schema = 'walker', clips = [{ clip = 'hero/run', bias = 2 }] }
[matchers.hero]
databases = [{ database = 'slow', speeds = [0, 2] }, { database = 'fast', speeds = [2, 100] }]
throttle = 1
)";

TEST(Matching, TheStandardHeroStandsWalksRunsAndBacksUp) {
  Walkers world;
  world.Run(1);
  EXPECT_EQ(world.Playing(), "hero/stand");
  world.Go(1.4);
  world.Run(2);
  EXPECT_EQ(world.Playing(), "hero/walk");
  world.Go(6);
  world.Run(2);
  EXPECT_EQ(world.Playing(), "hero/run");
  world.Go(-1.2);
  world.Edit<Intents>().yaw[0] = {};
  world.Run(2);
  EXPECT_EQ(world.Playing(), "hero/walk_back");
  world.Go(0);
  world.Run(2);
  EXPECT_EQ(world.Playing(), "hero/stand");
}

TEST(Matching, TheCourseIsWhereTheMovementModelTakesTheAgent) {
  Walkers world("units.hero.acceleration = 4\nunits.hero.turn_rate = 60\n");
  world.Go(3);
  world.Run(1);
  world.Go(0, 2);
  const auto& bodies = world.Get<Bodies>();
  const Trajectory course{bodies.position[0], bodies.velocity[0],  Point(0, 2), 4_fx, 60_fx,
                          bodies.yaw[0],      AngleOf(Point(0, 2))};
  for (const double seconds : {0.5, 1.0, 1.5, 2.0}) {
    world.Run(0.5);
    const Marker foreseen = course.After(Metres(seconds));
    EXPECT_LT(Distance(foreseen.position, world.At(0)), 0.07);  // Half a tick's travel.
    EXPECT_NEAR(Real(foreseen.heading.Degrees()), world.YawOf(0), 0.3);
  }
}

TEST(Matching, TheHistoryRecallsThePastUntilATeleport) {
  Walkers world;
  const auto recalled = [&] {
    world.RunUntil([&] { return world.searched(); }, 1);
    return ReportPoseSearch(world.state(), 1)[0].channels[4];
  };
  world.Go(3);
  world.Run(1);
  EXPECT_EQ(recalled().label, "position at -0.2 s");
  EXPECT_LT(Distance(recalled().query, Point(-0.6, 0, 0)), 0.01);
  world.Edit<Bodies>().position[0] = Point(20, 20);
  world.Advance();
  EXPECT_TRUE(world.searched());
  EXPECT_LT(Distance(recalled().query, Point(0, 0, 0)), 0.01);
}

TEST(Matching, ItSearchesAsOftenAsTheThrottleSays) {
  Walkers world("matchers.hero.throttle = 0.5\n");
  int searches = 0;
  for (int tick = 0; tick < 150; ++tick, world.Advance()) searches += world.searched() ? 1 : 0;
  EXPECT_EQ(searches, 10);
}

TEST(Matching, AJumpAvoidsTheWindowAndWhatHasJustPlayed) {
  Walkers world("[matchers.hero]\ninterrupt = 'always'\nplay_rate = [1, 1]\nthrottle = 0.14\n");
  const PoseRuns& runs = world.Get<PoseLibrary>().runs();
  std::vector<uint32_t> played;
  int jumps = 0;
  world.Fidget(600, [&] {
    if (world.jumped()) {
      ++jumps;
      const RecentClip& left = world.matched().left[0];
      const PlayingClip& now = world.matched().playing();
      if (now.run == left.run) {
        EXPECT_GT(Abs(now.time - left.time), 0.18_fx);
      }
      const auto recent = std::span(played).last(std::min<size_t>(played.size(), 8));
      EXPECT_THAT(recent, testing::Not(testing::Contains(world.trace().chosen)));
    }
    played.push_back(runs.PoseAt(world.matched().playing().run, world.matched().playing().time));
  });
  EXPECT_GE(jumps, 150);  // Interrupted, it jumps at every search.
}

TEST(Matching, ABiasForThePlayingPoseMakesJumpsRarer) {
  const auto jumps_with = [](const std::string& bias) {
    Walkers world("matchers.hero.playing_bias = " + bias + "\n");
    int jumps = 0;
    world.Fidget(600, [&] { jumps += world.jumped() ? 1 : 0; });
    return jumps;
  };
  EXPECT_LT(jumps_with("-2") * 2, jumps_with("0"));
}

TEST(Matching, TheInterruptModeDecidesWhetherAPoseOutlivesItsDatabase) {
  for (const std::string mode : {"never", "on_change"}) {
    Walkers world(kTwoDatabases + ("interrupt = '" + mode + "'\n"));
    world.Go(1.5);
    world.Run(2.5);
    ASSERT_EQ(world.Playing(), "hero/walk");
    world.Go(2.1);
    world.Advance();
    EXPECT_EQ(world.Playing(), mode == "never" ? "hero/walk" : "hero/run");
    world.Run(2);
    EXPECT_EQ(world.Playing(), mode == "never" ? "hero/walk" : "hero/run");
  }
}

// The walk is held to a rate at which it lags the agent, so its feet and the history's differ.
TEST(Matching, DroppingThePoseTakesTheQueryFromTheHistory) {
  const auto planted_foot_speed = [](const std::string& drop) {
    Walkers world(
        "databases.hero.clips = [{ clip = 'hero/walk' }]\n[matchers.hero]\n"
        "interrupt = 'always'\nthrottle = 0.5\nplay_rate = [1, 1]\ndrop_pose = " +
        drop + "\n");
    world.Go(3);
    world.Run(2);
    world.RunUntil([&] { return world.searched(); }, 1);
    const std::vector channels = ReportPoseSearch(world.state(), 1)[0].channels;
    return Real(Min(channels[2].query.x, channels[3].query.x));
  };
  EXPECT_LT(planted_foot_speed("false"), 0.9);
  EXPECT_GT(planted_foot_speed("true"), 1.1);
}

TEST(Matching, ThePlayRateFollowsTheSpeedWithinItsRange) {
  Walkers world(
      "databases.hero.clips = [{ clip = 'hero/run' }]\n"
      "matchers.hero.play_rate = [0.8, 1.25]\n");
  const double pace = Real(world.Get<PoseLibrary>().VelocityOf(0).x);
  for (const double share : {0.3, 0.9, 1.2, 2.0}) {
    world.Go(pace * share);
    world.Run(1);
    EXPECT_NEAR(world.matched().playing().rate / 256.0, std::clamp(share, 0.8, 1.25), 0.02);
  }
}

TEST(Matching, NoMoreClipsBlendThanAllowedAndEachBlendEndsOnTime) {
  for (const int most : {1, 2, 3}) {
    Walkers world("[matchers.hero]\nblend = 0.4\nmost_blends = " + std::to_string(most) + "\n");
    int deepest = 0;
    world.Fidget(300, [&] {
      const auto& clips = world.matched().stack.clips;
      deepest = std::max(deepest, static_cast<int>(std::ranges::count_if(
                                      clips, [](const PlayingClip& s) { return bool{s}; })));
      EXPECT_FALSE(clips[1] && world.tick() - clips[0].chosen > 12);
    });
    EXPECT_EQ(deepest, most);
  }
}

TEST(Matching, ThePoseAtTheEndOfATickIsTheNextOnesStart) {
  Walkers world("matchers.hero.throttle = 0.2\n");
  // The weight of each clip at each half-frame.
  const auto mix = [](const Pose& pose) {
    const double first = pose.weights[0] / 255.0;
    const double second = pose.weights[1] / 255.0;
    const std::array weights = {(1 - first) * (1 - second), first * (1 - second), second};
    double signature = 0;
    for (size_t i = 0; i < weights.size(); ++i)
      signature += weights[i] * (pose.slots[i].clip.index + Real(pose.slots[i].frame) / 10);
    return signature;
  };
  double before = mix(PoseOf(world.state(), 0, 1_fx, Detail::kNear));
  world.Fidget(300, [&] {
    EXPECT_NEAR(mix(PoseOf(world.state(), 0, 0_fx, Detail::kNear)), before, 0.01);
    before = mix(PoseOf(world.state(), 0, 1_fx, Detail::kNear));
  });
}

TEST(Matching, TheCapIsKeptAndEveryoneGetsAnEqualTurn) {
  Walkers world("pose_searches = 7\n", 70);
  world.Run(1);
  std::map<uint32_t, int> turns;
  for (int tick = 0; tick < 100; ++tick) {
    world.Advance();
    ASSERT_EQ(world.Get<PoseSearches>().queue.size(), 7);
    for (const uint64_t entry : world.Get<PoseSearches>().queue) ++turns[entry & UINT32_MAX];
  }
  ASSERT_EQ(turns.size(), 70);
  for (const auto& [agent, count] : turns) EXPECT_EQ(count, 10) << agent;
}

TEST(Matching, APlayersHeroIsOutsideTheCapAndIsPredictedExactly) {
  Battle world(
      "pose_searches = 1\nmap.size = [400, 400]\nslot = [{ team = 'red', hero = 'hero' }]\n" +
      ArmyOf("red", "hero", 20, 100, 100));
  const uint32_t hero = 20;
  world.Do(InputCommand(0, {}));
  HeroStep step(world.shared_pack(), TestRegistry());
  ASSERT_EQ(step.Restore(CaptureHero(world.state(), hero)), std::nullopt);
  std::set<Ref<PoseRun>> runs;
  for (int tick = 0; tick < 300; ++tick) {
    const HeroInput input{.direction = Direction(Angle::FromRaw(tick / 20 * 21000)) *
                                       Fixed::Ratio(tick / 30 % 4, 3)};
    world.Do(InputCommand(0, input));
    step.Advance(input);
    ASSERT_EQ(step.Capture(), CaptureHero(world.state(), hero)) << tick;
    runs.insert(step.state().Get<Matching>().pool[0].playing().run);
  }
  EXPECT_GE(runs.size(), 4);
}

TEST(Matching, ATargetChannelAndAnOccasionFollowTheTarget) {
  Battle world(R"(
map.size = [100, 100]
schemas.facing.channels = [{ measure = 'position', role = 'target' }]
databases.calm = { schema = 'facing', clips = [{ clip = 'hero/walk' }] }
[databases.engaged]
schema = 'facing'
clips = [{ clip = 'hero/stand', target = [0, 5] }, { clip = 'hero/stand', target = [0, -5] }]
[matchers.hero]
interrupt = 'on_change'
databases = [{ database = 'calm', when = 'calm' }, { database = 'engaged', when = 'engaged' }]
[units.hero]
tree = 'none'
)" + ArmyOf("red", "hero", 1, 50, 50) +
               ArmyOf("red", "swordsman", 1, 50, 54));
  const auto run = [&] { return world.Get<Matching>().pool[0].playing().run.index; };
  const uint32_t first =
      world.pack().databases[world.pack().Find(world.pack().databases, "engaged")].runs.first;
  world.Run(0.5);
  EXPECT_LT(run(), first);
  *world.Edit<TreeMemory>().RowOf(0) = static_cast<uint8_t>(world.IdOf(1).raw + 1);
  world.Run(0.2);
  EXPECT_EQ(run(), first + 1);  // North is to its left.
  world.Edit<Bodies>().position[1] = Point(50, 46);
  world.Run(0.2);
  EXPECT_EQ(run(), first);
}

TEST(Matching, FootstepsComeFromTheClipThatPlays) {
  Walkers world(
      "databases.hero.clips = [{ clip = 'hero/run' }]\n"
      "clips.'hero/run'.notifies = [['footstep', 0.1]]\n"
      "matchers.hero = { play_rate = [1, 1], playing_bias = -2 }\n");
  world.Go(5);
  size_t steps = 0;
  for (int tick = 0; tick < 900; ++tick, world.Advance()) steps += world.EventsOf<Notify>().size();
  EXPECT_NEAR(static_cast<double>(steps), 30 / Real(world.pack().pose_runs[0].seconds), 1);
}

TEST(Matching, TheReportsChannelsAddUpToEachCost) {
  Walkers world;
  world.Fidget(60, [&] {
    for (const PoseReport& report : ReportPoseSearch(world.state(), 3)) {
      EXPECT_EQ(std::ranges::count(report.candidates, true, &PoseReport::Candidate::chosen), 1);
      for (const PoseReport::Candidate& candidate : report.candidates) {
        double sum = Real(candidate.bias);
        for (const Fixed cost : candidate.channel_costs) sum += Real(cost);
        EXPECT_NEAR(sum, Real(candidate.cost), 0.001);
      }
    }
  });
}

TEST(Matching, ASnapshotThatPlaysPastItsClipIsRefused) {
  Walkers world;
  world.Edit<Matching>().pool[0].stack.clips[0].time = 900_fx;
  EXPECT_THAT(Walkers().Restore(world.Save()).value_or(""), testing::HasSubstr("plays a pose"));
}

TEST(Matching, AStreamedClientPlaysTheSameClipWithinTwoFrames) {
  Walkers world;
  const auto predictor = std::make_shared<TrackPredictor>(world.shared_pack(), TestRegistry(), 3);
  TeamView view(*predictor);
  StreamSender sender;
  StreamReceiver receiver(predictor);
  Interpolator interpolator;
  int blends = 0;
  world.Fidget(600, [&] {
    if (world.tick().count % 3 != 0) return;
    view.Update(world.tick(), CollectVisible(world.state(), std::nullopt));
    for (const StreamPacket& packet : sender.Write(view, {world.At(0).xy()}, 10000))
      ASSERT_TRUE(receiver.Read(packet));
    sender.OnAck(receiver.TakeAck().value());
    const BlendStack seen =
        interpolator.StackOf(*predictor, interpolator.At(receiver, world.tick(), {}).at(0).alias);
    const PlayingClip& truth = world.matched().playing();
    ASSERT_EQ(seen.clips[0].run, truth.run);
    const double error = Real(Abs(seen.clips[0].time - truth.time));
    EXPECT_LE(std::min(error, Real(world.pack().pose_runs[truth.run].seconds) - error), 0.071);
    blends += seen.clips[1] ? 1 : 0;
  });
  EXPECT_GT(blends, 0);
}

}  // namespace
}  // namespace phalanx
