#include <hwy/targets.h>

#include <random>

#include "sim/animation/motion_matching/pose_library.h"
#include "tests/sim/animation/motion_matching/course.h"
#include "tests/sim/battle.h"

namespace phalanx {
namespace {

// The same clip twice makes ties, and the biases differ.
Pack BakeWalks(const std::string& more = "") {
  return Bake("map.size = [50, 50]\n" + ArmyOf("red", "hero", 1, 25, 25) + R"(
[databases.hero]
clips = [{ clip = "hero/stand" }, { clip = "hero/walk", speeds = [1, 1, 1.5], mirror = true },
         { clip = "hero/run", bias = 0.1, mirror = true }, { clip = "hero/start", bias = -0.2 },
         { clip = "hero/stop" }, { clip = "hero/turn_left", mirror = true }]
)" + more);
}

struct Question {
  Features query{};
  std::array<PoseRange, 2> barred;
};

// A quarter are poses themselves; the others stray from one by a little, by much, or to the limit.
std::vector<Question> QuestionsFor(const PoseIndex& index, size_t count) {
  std::mt19937 random(8);
  const auto any_pose = [&] {
    return index.poses().first +
           static_cast<uint32_t>(random() % (index.poses().last - index.poses().first));
  };
  std::vector<Question> questions(count);
  for (Question& question : questions) {
    const int spread = std::array{0, 100, 2000, 18000}[random() % 4];
    const uint32_t near = any_pose();
    std::ranges::transform(index.FeaturesOf(near), question.query.begin(), [&](int feature) {
      return static_cast<int16_t>(feature + static_cast<int>(random() % (2 * spread + 1)) - spread);
    });
    FeatureMeter::ClampQuery(question.query);
    const uint32_t far = any_pose();
    if (random() % 2 == 0) question.barred = {{{near, near + 6}, {far, far + 20}}};
  }
  return questions;
}

// `check` is given each instruction set that this processor has, and the plain loops.
void OnEveryTarget(const auto& check) {
  check(Simd::kPortable);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check(Simd::kAuto);
  }
  hwy::SetSupportedTargetsForTest(0);
}

// `searched` must answer as brute force over `plain` does.
void ExpectBruteForce(const PoseIndex& searched, const PoseIndex& plain, size_t count) {
  const std::vector<Question> questions = QuestionsFor(plain, count);
  std::vector<PoseMatch> expected(count);
  for (size_t i = 0; i < count; ++i)
    expected[i] = plain.Rank(questions[i].query, questions[i].barred, 1)[0];
  OnEveryTarget([&](Simd simd) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; ++i)
      wrong +=
          searched.Search(questions[i].query, questions[i].barred, simd) != expected[i] ? 1 : 0;
    EXPECT_EQ(wrong, 0);
  });
}

TEST(PoseSearch, ExactModeEqualsBruteForceOnEveryTarget) {
  const Pack pack = BakeWalks();
  const PoseIndex index(pack, pack.databases[0]);
  ExpectBruteForce(index, index, 100'000);
}

TEST(PoseSearch, ExactModeEqualsBruteForceOnMotionCapture) {
  const Capture capture(DataFile(""));
  if (capture.is_absent()) GTEST_SKIP() << "the motion capture is absent";
  const Pack pack = capture.Bake("matched");
  const PoseIndex index(pack, pack.databases[pack.Find(pack.databases, "capture")]);
  ExpectBruteForce(index, index, 2000);
}

TEST(PoseSearch, ATieGoesToTheLowestPose) {
  const Pack pack = BakeWalks();
  const PoseIndex index(pack, pack.databases[0]);
  const uint32_t first = pack.pose_runs[1].roots.first + 3;
  const uint32_t twin = pack.pose_runs[2].roots.first + 3;
  Features query{};
  std::ranges::copy(index.FeaturesOf(twin), query.begin());
  EXPECT_EQ(index.Search(query, {}, Simd::kAuto), (PoseMatch{0, first}));
  const std::array barred = {PoseRange{first, first + 1}};
  EXPECT_EQ(index.Search(query, barred, Simd::kAuto), (PoseMatch{0, twin}));
  EXPECT_FALSE(index.Search(query, {}, Simd::kAuto, -1));
}

TEST(PoseSearch, TheEndOfAClipThatDoesNotLoopIsNeverChosen) {
  const Pack pack = BakeWalks();
  const PoseLibrary library(pack);
  const PoseIndex& index = library.IndexOf({0});
  int ends = 0;
  for (uint32_t pose = 0; pose < index.poses().last; ++pose) {
    Features query{};
    std::ranges::copy(index.FeaturesOf(pose), query.begin());
    const uint32_t found = index.Search(query, {}, Simd::kAuto).pose;
    const Ref<PoseRun> run = library.runs().RunOf(found);
    if (pack.pose_runs[run].loop) continue;
    const double left = Real(pack.pose_runs[run].seconds - library.runs().TimeOf(run, found));
    EXPECT_GE(left, 0.2999);
    ends += left < 0.34 ? 1 : 0;
  }
  EXPECT_GT(ends, 0);
}

TEST(PoseSearch, PcaModeWithRoomForEveryPoseIsExact) {
  const Pack exact = BakeWalks();
  const Pack pca = BakeWalks("search = 'pca'\ncandidates = 1024");
  ASSERT_LE(pca.databases[0].tree.count, 1024);
  ExpectBruteForce({pca, pca.databases[0]}, {exact, exact.databases[0]}, 300);
}

TEST(PoseSearch, PcaModeFindsAPoseItselfAndAgreesOnEveryTarget) {
  const Pack pack = BakeWalks("search = 'pca'\ncandidates = 8\ncomponents = 3");
  const PoseIndex index(pack, pack.databases[0]);
  const uint32_t stopping = pack.pose_runs[pack.pose_runs.rows() - 3].roots.first + 2;
  Features own{};
  std::ranges::copy(index.FeaturesOf(stopping), own.begin());
  EXPECT_LE(index.Search(own, {}, Simd::kAuto).cost, 0);

  const std::vector<Question> questions = QuestionsFor(index, 2000);
  OnEveryTarget([&](Simd simd) {
    for (const auto& [query, barred] : questions)
      ASSERT_EQ(index.Search(query, barred, simd), index.Search(query, barred, Simd::kPortable));
  });
}

}  // namespace
}  // namespace phalanx
