#include "sim/animation/motion_matching/pose_library.h"
#include "sim/core/pack_check.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

using ::testing::HasSubstr;

std::string WithAHero(const std::string& more) {
  return "map.size = [50, 50]\narmy = [{ team = 'red', unit = 'hero', count = 1, at = [25, 25] "
         "}]\n" +
         more;
}

// Hips at a height of 1 m that walk ahead at 1.5 m/s for 2 s, with a foot 10 cm to their left.
std::string SlidingFigure(const std::string& foot) {
  std::string text =
      "HIERARCHY\nROOT hips\n{\nOFFSET 0 0 0\nCHANNELS 6 Xposition Yposition Zposition Zrotation "
      "Xrotation Yrotation\nJOINT " +
      foot +
      "\n{\nOFFSET 0.1 -0.9 0\nCHANNELS 3 Zrotation Xrotation Yrotation\n"
      "End Site\n{\nOFFSET 0 -0.1 0\n}\n}\n}\nMOTION\nFrames: 21\nFrame Time: 0.1\n";
  for (int frame = 0; frame <= 20; ++frame)
    text.append("0 1 ").append(std::to_string(frame * 0.15)).append(" 0 0 0 0 0 0\n");
  return text;
}

const Files kFigures = {
    {"mod/models/a.bvh", SlidingFigure("foot")},
    {"mod/models/a.toml",
     "file = 'a.bvh'\nscale = 1\n[clips.go]\nfile = 'a.bvh'\nend = 2\nloop = false"},
    {"mod/models/b.bvh", SlidingFigure("paw")},
    {"mod/models/b.toml",
     "file = 'b.bvh'\nscale = 1\n[clips.go]\nfile = 'b.bvh'\nend = 0.2\nloop = false"}};

TEST(PoseDatabase, AnUnknownBoneIsNamedWithItsLineAndTheNearestName) {
  EXPECT_THAT(BakeErrors(WithAHero("[schemas.walker]\nchannels = [\n"
                                   "{ measure = 'position', bone = 'foot_k' }]")),
              testing::AllOf(HasSubstr("test.toml:5: unknown bone 'foot_k'"),
                             HasSubstr("did you mean 'foot_")));
}

TEST(PoseDatabase, AnEmptyOneIsAnError) {
  EXPECT_THAT(BakeErrors(WithAHero("[databases.bare]\nschema = 'walker'")),
              HasSubstr("test.toml:3: the database 'bare' is empty"));
  EXPECT_THAT(BakeErrors("content = ['mod']\n" + WithAHero(R"(
schemas.path.channels = [{ measure = 'velocity' }]
databases.brief = { schema = 'path', clips = [{ clip = 'b/go' }] })"),
                         kFigures),
              HasSubstr("is empty: no clip of it loops or lasts 0.3 s"));
}

TEST(PoseDatabase, ClipsWithDifferentSkeletonsAreAnError) {
  EXPECT_THAT(BakeErrors("content = ['mod']\n" + WithAHero(R"(
schemas.path.channels = [{ measure = 'velocity' }]
databases.mixed = { schema = 'path', clips = [{ clip = 'a/go' }, { clip = 'b/go' }] })"),
                         kFigures),
              HasSubstr("'b/go' and 'a/go' have different skeletons"));
}

TEST(PoseDatabase, ClipsThatRunOnTheSpotAreAnError) {
  Files files = kFigures;
  files["mod/models/a.toml"] += "\n[clips.walk]\nfile = 'a.bvh'\nroot_motion = 'none'";
  EXPECT_THAT(BakeErrors("content = ['mod']\n" + WithAHero(R"(
schemas.path.channels = [{ measure = 'velocity' }]
databases.still = { schema = 'path', clips = [{ clip = 'a/walk' }] })"),
                         files),
              HasSubstr("has root motion, so a search cannot tell 'a/walk' from standing"));
}

TEST(PoseDatabase, OtherMistakesAreNamed) {
  EXPECT_THAT(BakeErrors(WithAHero("clips.plain.seconds = 1\n"
                                   "databases.hero.clips = [{ clip = 'plain' }]")),
              HasSubstr("'plain' has no skeleton"));
  EXPECT_THAT(
      BakeErrors(WithAHero("schemas.walker.channels = [{ measure = 'heading', group = 'paht' }]")),
      HasSubstr("no group 'paht'; did you mean 'path'?"));
  EXPECT_THAT(BakeErrors(WithAHero("matchers.hero.play_rate = [2, 1]")),
              HasSubstr("play_rate must give the least first"));
}

TEST(PoseDatabase, EachChannelMeasuresWhatItSays) {
  const Pack pack = Bake("content = ['mod']\n" + WithAHero(R"(
schemas.all.channels = [
  { measure = 'position', bone = 'foot' }, { measure = 'position', bone = 'foot', origin = 'hips' },
  { measure = 'position', bone = 'foot', at = -0.4 }, { measure = 'velocity', bone = 'foot' },
  { measure = 'velocity', bone = 'foot', origin = 'hips' }, { measure = 'heading', bone = 'foot' },
  { measure = 'position', at = 1.5 }, { measure = 'position', role = 'target' },
  { measure = 'heading', role = 'target' }, { measure = 'position', bone = 'foot', role = 'target' }]
[databases.all]
schema = 'all'
clips = [{ clip = 'a/go', partner = 'a/go', target = [6, 1], target_yaw = 180 }]
)"),
                         kFigures);
  const PoseLibrary library(pack);
  const Ref<PoseDatabase> database = pack.Find(pack.databases, "all");
  const FeatureMeter& meter = library.MeterOf(pack.databases[database].schema);
  const PoseIndex& index = library.IndexOf(database);
  // One second in. The last but three reads past the clip's end.
  const std::array expected = {Point(0, -0.1, 0.1), Point(0, -0.1, -0.9), Point(-0.6, -0.1, 0.1),
                               Point(1.5, 0, 0),    Point(0, 0, 0),       Point(1, 0, 0),
                               Point(2.25, 0, 0),   Point(3, 1, 0),       Point(-1, 0, 0),
                               Point(3, 1.1, 0.1)};
  for (size_t i = 0; i < expected.size(); ++i) {
    const Vec3 read = meter.Recall(meter.channels()[i], index.FeaturesOf(index.poses().first + 30));
    EXPECT_LT(Distance(read, expected[i]), 0.02)
        << "channel " << i << ": " << testing::PrintToString(read);
  }
}

TEST(PoseDatabase, AMirroredTurnGoesTheOtherWay) {
  const Pack pack =
      Bake(WithAHero("databases.hero.clips = [{ clip = 'hero/turn_left', mirror = true }]"));
  const auto turn_of = [&](const PoseRun& run) {
    return TurnBetween({}, pack.pose_roots[run.roots].back().yaw);
  };
  EXPECT_GT(turn_of(pack.pose_runs[0]), Angle::kTurn / 8);
  EXPECT_EQ(turn_of(pack.pose_runs[1]), -turn_of(pack.pose_runs[0]));
  EXPECT_EQ(pack.Read(pack.clips[pack.pose_runs[1].clip].name), "hero/turn_left/mirrored");
}

TEST(PoseDatabase, ADamagedOneIsRefusedOnLoading) {
  const Pack sound = Bake(WithAHero(""));
  const auto expect_refused = [&](const auto& damage) {
    Pack pack = sound;
    damage(pack);
    Pack loaded;
    EXPECT_TRUE(LoadPack(SavePack(pack), TestRegistry(), loaded));
  };
  expect_refused([](Pack& pack) { pack.tree_poses[5].pose = pack.pose_roots.rows(); });
  expect_refused([](Pack& pack) { pack.pose_features[5].value = INT16_MAX; });
  expect_refused([](Pack& pack) { --pack.pose_runs[1].roots.first; });
  expect_refused([](Pack& pack) { --pack.pose_runs[1].bones.count; });
  expect_refused([](Pack& pack) { --pack.schemas[0].scales.count; });
  expect_refused([](Pack& pack) { pack.databases[0].runs.count = 0; });
  expect_refused([](Pack& pack) { pack.pose_roots[3].position.x = 4000_fx; });
}

}  // namespace
}  // namespace phalanx
