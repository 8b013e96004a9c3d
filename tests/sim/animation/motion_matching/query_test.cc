#include "bake/scenario/bake.h"
#include "inspect/pose_report.h"
#include "inspect/pose_sketch.h"
#include "program/installation.h"
#include "sim/animation/montage.h"
#include "sim/combat/buffs.h"
#include "tests/io/scratch_folder.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

std::string HeroWith(const std::string& settings) {
  return "rules = 2\nmap.size = [400, 400]\nunits.hero.tree = 'none'\n" + settings + "\n" +
         ArmyOf("red", "hero", 1, 200, 200);
}

class WatchedHero : public Battle {
 public:
  explicit WatchedHero(const std::string& scenario, const Files& files = {})
      : Battle(scenario, files) {
    Edit<PoseTrace>().watched = 0;
  }

  bool searched() const { return !Get<PoseTrace>().queries.empty(); }
  std::vector<PoseReport::Channel> NextQuery() {
    Advance();
    RunUntil([&] { return searched(); }, 1);
    return ReportPoseSearch(state(), 1).at(0).channels;
  }
  int CountSearches(int ticks) {
    int searches = 0;
    for (; ticks > 0; --ticks) {
      Advance();
      searches += searched() ? 1 : 0;
    }
    return searches;
  }
};

// What a channel of the hero's database has stored for a pose of one run.
Vec3 Stored(const Pack& pack, size_t channel, uint32_t run, uint32_t pose) {
  const PoseLibrary library(pack);
  const Ref<PoseDatabase> database = pack.Find(pack.databases, "hero");
  const FeatureMeter& meter = library.MeterOf(pack.databases[database].schema);
  const uint32_t first = pack.pose_runs[pack.databases[database].runs.first + run].roots.first;
  return meter.Recall(meter.channels()[channel],
                      library.IndexOf(database).FeaturesOf(first + pose));
}

TEST(PoseQuery, AnOriginHasItsOwnTimeAndRole) {
  const Pack pack = Bake(HeroWith(R"(
schemas.walker.channels = [
  { measure = 'position', at = 1 }, { measure = 'position', at = 1, origin_offset = -1 },
  { measure = 'position', origin_role = 'target' }, { measure = 'heading', origin_role = 'target' }]
databases.hero.clips = [{ clip = 'hero/walk', target = [5, 0], target_yaw = 90 }])"));
  EXPECT_GT(Real(Stored(pack, 0, 0, 0).x), 1);
  EXPECT_LT(Distance(Stored(pack, 1, 0, 0), Stored(pack, 0, 0, 0) * 2), 0.02);
  // The target faces north, so the agent is 5 m to its left, and faces to its right.
  EXPECT_LT(Distance(Stored(pack, 2, 0, 0), Point(0, -5, 0)), 0.02);
  EXPECT_LT(Distance(Stored(pack, 3, 0, 0), Point(0, 1, 0)), 0.02);
}

constexpr const char* kPermuted = R"(
databases.hero.clips = [{ clip = 'hero/walk' }]
[schemas.walker]
permutations = 3
permutation_start = 0.5
permutation_step = 0.5
channels = [{ measure = 'position', at = 0.5 }, { measure = 'position', at = 0.5, permute = 'sample' },
            { measure = 'position', at = 0.5, permute = 'both' }]
)";

TEST(PoseQuery, APermutationMovesTheSampleTheOriginTooOrNeither) {
  const Pack pack = Bake(HeroWith(kPermuted));
  ASSERT_EQ(pack.pose_runs.size(), 3);
  const double half_second = Real(Stored(pack, 0, 0, 0).x);
  for (uint32_t run = 0; run < 3; ++run) {
    EXPECT_NEAR(Real(Stored(pack, 0, run, 0).x), half_second, 0.02);
    EXPECT_NEAR(Real(Stored(pack, 1, run, 0).x), half_second * (2 + run), 0.02);
    EXPECT_NEAR(Real(Stored(pack, 2, run, 0).x), half_second, 0.02);
  }
}

TEST(PoseQuery, ItsPermutationTimeChoosesAmongThePermutations) {
  for (const int run : {0, 2}) {
    WatchedHero hero(
        HeroWith("matchers.hero.databases = [{ database = 'hero', permutation_time = " +
                 std::to_string(0.5 + 0.5 * run) + " }]" + kPermuted));
    hero.Edit<Intents>().Go(0, hero.Get<PoseLibrary>().VelocityOf(0));
    hero.Run(1);
    hero.NextQuery();
    EXPECT_EQ(hero.Get<PoseLibrary>().runs().RunOf(hero.Get<PoseTrace>().playing).index, run);
  }
}

TEST(PoseQuery, ACurveIsKeyedInItsClipOrIsAJointsContact) {
  const Pack pack = Bake(HeroWith(R"(
clips.'hero/walk'.curves = [{ name = 'guard', keys = [[0, 0], [1, 2]] }]
schemas.walker.channels = [{ measure = 'curve', curve = 'guard' },
  { measure = 'curve', curve = 'contact:foot_l' }, { measure = 'velocity', bone = 'foot_l' }]
databases.hero.clips = [{ clip = 'hero/walk' }, { clip = 'hero/stand' }])"));
  const uint32_t steps = pack.pose_runs[0].roots.count - 1;
  int planted = 0;
  for (uint32_t pose = 0; pose < steps; ++pose) {
    EXPECT_NEAR(Real(Stored(pack, 0, 0, pose).x), 2.0 * pose / steps, 0.01);
    if (Stored(pack, 1, 0, pose).x < 0.9_fx) continue;
    ++planted;
    EXPECT_LT(Distance(Stored(pack, 2, 0, pose), Vec3{}), 0.8);
  }
  EXPECT_GT(planted, steps / 3);
  EXPECT_LT(planted, steps * 3 / 4);
  EXPECT_NEAR(Real(Stored(pack, 0, 1, 3).x), 0, 0.01);
  EXPECT_NEAR(Real(Stored(pack, 1, 1, 3).x), 1, 0.01);
}

TEST(PoseQuery, AWrongCurveIsNamed) {
  const auto errors_of = [](const std::string& channel) {
    return BakeErrors(HeroWith("schemas.walker.channels = [{ " + channel + " }]"));
  };
  EXPECT_THAT(errors_of("measure = 'curve'"), HasSubstr("go together"));
  EXPECT_THAT(errors_of("measure = 'curve', curve = 'gard'"), HasSubstr("no clip has the curve"));
  EXPECT_THAT(errors_of("measure = 'curve', curve = 'contact:paw'"),
              HasSubstr("unknown bone 'paw'"));
}

TEST(PoseQuery, TheHistoryRecordsAMontage) {
  WatchedHero hero(HeroWith(R"(
clips.hero_cleave.curves = [{ name = 'guard', keys = [[0, 1]] }]
clips.'hero/walk'.curves = [{ name = 'guard', keys = [[0, 1]] }]
schemas.walker.channels = [{ measure = 'curve', curve = 'guard' },
  { measure = 'curve', curve = 'guard', at = -0.5 }, { measure = 'velocity' },
  { measure = 'position', bone = 'hand_r' }]
databases.hero.clips = [{ clip = 'hero/stand' }, { clip = 'hero/walk', bias = 2 }]
matchers.hero.playing_bias = -2)"));
  hero.Run(1);
  const std::vector standing = hero.NextQuery();
  EXPECT_NEAR(Real(standing[0].query.x), 0, 0.05);
  const auto shown = [&](size_t channel) {
    return hero.Get<PoseTrace>().queries.at(0).readings[channel].value().value;
  };
  const Vec3 hand = shown(3);
  ASSERT_TRUE(PlayMontage(hero.Get<AnimationSets>().Of(hero.Get<Agents>().unit[0]), hero.tick(), 0,
                          {Category::kAttack}, hero.Edit<Animations>()));
  hero.Run(0.2);
  EXPECT_GT(Real(hero.NextQuery()[0].query.x), 0.3);
  EXPECT_NEAR(Real(shown(0).x), 1, 0.05);
  EXPECT_NEAR(Real(shown(1).x), 0, 0.05);
  EXPECT_GT(Distance(shown(3), hand), 0.2);
  hero.RunUntil(
      [&] {
        return !hero.Get<Animations>().transition[0].from &&
               !hero.Get<Animations>().transition[0].to;
      },
      2);
  const std::vector after = hero.NextQuery();
  EXPECT_NEAR(Real(after[0].query.x), 0, 0.05);
  EXPECT_NEAR(Real(after[1].query.x), 1, 0.05);
}

TEST(PoseQuery, ABuffSuspendsSearchingWhileItLasts) {
  WatchedHero hero(HeroWith("buffs.daze = { duration = 1, suspends_matching = true }"));
  hero.Edit<Buffs>().pool.Insert({.by = AuthorOf(hero.Get<Agents>(), 0),
                                  .ends = hero.tick() + 30,
                                  .def = hero.pack().Find(hero.pack().buffs, "daze"),
                                  .added = true});
  hero.Advance();
  EXPECT_EQ(hero.CountSearches(29), 0);
  EXPECT_EQ(hero.CountSearches(30), 10);
}

TEST(PoseQuery, ATreeSuspendsSearchingForAsLongAsItSays) {
  WatchedHero hero(
      "rules = 2\ncontent = ['mod']\nmap.size = [50, 50]\nunits.hero.tree = 'pause'\n" +
          ArmyOf("red", "hero", 1, 25, 25),
      {{"mod/trees/pause.xml", R"(<root BTCPP_format="4"><BehaviorTree ID="pause"><Sequence>
         <SuspendMatching seconds="2"/><Sleep msec="60000"/></Sequence></BehaviorTree></root>)"}});
  hero.Run(0.3);
  EXPECT_EQ(hero.CountSearches(45), 0);
  hero.Run(0.5);
  EXPECT_EQ(hero.CountSearches(30), 10);
}

TEST(PoseQuery, ADatabasesLoopFalseWinsFromRules2) {
  const ScratchFolder folder;
  const std::string path = folder.Write(
      "s.toml",
      HeroWith(
          "databases.hero.clips = [{ clip = 'hero/walk', loop = false }, { clip = 'hero/run' }]"));
  for (const uint32_t rules : {1, 2}) {
    const Pack pack =
        BakeScenario(path, {.standard_content = *FindStandardContent(), .rules = rules},
                     TestRegistry())
            .value();
    EXPECT_EQ(pack.pose_runs[0].loop, rules == 1);
    EXPECT_TRUE(pack.pose_runs[1].loop);
  }
}

TEST(PoseQuery, ASketchPutsTheTrajectoryAheadOfTheAgentWhicheverWayItFaces) {
  WatchedHero hero(HeroWith(""));
  hero.Edit<Intents>().Go(0, Point(0, 3));
  hero.Run(2);
  hero.NextQuery();
  const PoseSketch sketch = SketchPoseSearch(hero.state()).value();
  EXPECT_GT(sketch.query[0].point.y, 0_fx);  // The left foot.
  EXPECT_LT(sketch.query[1].point.y, 0_fx);
  EXPECT_LT(Distance(sketch.query[7].point, Point(1.5, 0, 0)), 0.02);
  EXPECT_LT(Distance(sketch.query[10].arrow, Point(1, 0, 0)), 0.02);
  EXPECT_LT(Distance(sketch.chosen[7].point, Point(1.5, 0, 0)), 0.4);
}

}  // namespace
}  // namespace phalanx
