// Motion matching: how well it walks a course, how fast it searches beside nanoflann, and what a
// crowd of matched agents adds to a tick. All but the last need the third-party motion capture.

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "bake/scenario/bake.h"
#include "bench/matching/kd_tree.h"
#include "program/installation.h"
#include "sim/animation/motion_matching/pose_choice.h"
#include "sim/standard_registry.h"
#include "sim/world.h"
#include "tests/sim/animation/motion_matching/course.h"

namespace phalanx {
namespace {

using Stopwatch = std::chrono::steady_clock;

constexpr const char* kManySpeeds = "[0.8, 0.88, 0.94, 1, 1.1, 1.2]";

double MicrosecondsSince(Stopwatch::time_point start) {
  return std::chrono::duration<double, std::micro>(Stopwatch::now() - start).count();
}

// The mean over the queries, in the median of several passes.
double TimeSearches(size_t queries, const auto& search) {
  std::array<double, 15> passes{};
  volatile size_t sink = 0;
  for (double& pass : passes) {
    const auto start = Stopwatch::now();
    for (size_t query = 0; query < queries; ++query) sink = sink + search(query);
    pass = MicrosecondsSince(start) / static_cast<double>(queries);
  }
  std::ranges::sort(passes);
  return passes[passes.size() / 2];
}

void WalkTheCourse(const Capture& capture) {
  const CourseResult matched = capture.Run(capture.Bake("matched"));
  for (size_t part = 0; part < kCourse.size(); ++part) {
    fmt::print("{:<11}", kCourse[part].name);
    for (const auto& [clip, seconds] : matched.clips[part])
      fmt::print(" {} {:.1f} s", clip, seconds);
    fmt::print("\n");
  }
  fmt::print("foot sliding, cm/s: matching {:.1f}; idle and walk {:.1f}; idle and run {:.1f}\n",
             matched.sliding, capture.Run(capture.Bake("walker")).sliding,
             capture.Run(capture.Bake("runner")).sliding);
  const Pack pinned =
      capture.Bake("matched", "[1]",
                   {"matchers.capture.recovery.distance=0", "matchers.capture.recovery.angle=0"});
  fmt::print("without root recovery {:.1f}; widest gap {:.1f} cm; widest seam {:.1f} cm\n",
             capture.Run(pinned).sliding, matched.widest_gap, matched.widest_seam);
}

const PoseDatabase& CaptureOf(const Pack& pack) {
  return pack.databases[pack.Find(pack.databases, "capture")];
}

double TimeNanoflann(const Pack& pack, const PoseIndex& index, std::span<const Features> queries) {
  const size_t size = index.FeaturesOf(index.poses().first).size();
  std::vector<float> points;
  for (const TreePose at : pack.tree_poses[CaptureOf(pack).tree]) {
    const std::span<const int16_t> features = index.FeaturesOf(index.poses().first + at.pose);
    points.insert(points.end(), features.begin(), features.end());
  }
  std::vector<float> floats;
  for (const Features& query : queries) floats.insert(floats.end(), query.begin(), query.end());
  double best = INFINITY;
  for (const size_t leaf_size : {4, 10, 32}) {
    const auto nearest = MakeKdTree(points, size, leaf_size);
    best = std::min(best, TimeSearches(queries.size(), [&](size_t query) {
                      return nearest(&floats[query * kMaxFeatures]);
                    }));
  }
  return best;
}

// Neither side is told of the playing pose, whose cost would let it skip most of its tree.
void RaceSearches(const Capture& capture) {
  const Pack pack = capture.Bake("matched", kManySpeeds);
  const std::vector<Features> queries = capture.Run(pack).queries;
  const PoseIndex exact(pack, CaptureOf(pack));
  const auto time_of = [&](const PoseIndex& index) {
    return TimeSearches(queries.size(), [&](size_t query) {
      return index.Search(queries[query], {}, Simd::kAuto).pose;
    });
  };
  const double own = time_of(exact);
  const double peer = TimeNanoflann(pack, exact, queries);
  fmt::print("{} poses, {} queries: exact {:.2f} us, nanoflann {:.2f} us, {:.1f} times as fast\n",
             CaptureOf(pack).tree.count, queries.size(), own, peer, peer / own);

  const Pack reduced = capture.Bake("matched", kManySpeeds, {"databases.capture.search=pca"});
  const PoseIndex pca(reduced, CaptureOf(reduced));
  double found = 0;
  double best_costs = 0;
  double costs = 0;
  for (const Features& query : queries) {
    const PoseMatch best = exact.Search(query, {}, Simd::kAuto);
    const PoseMatch match = pca.Search(query, {}, Simd::kAuto);
    found += match == best ? 1 : 0;
    best_costs += best.cost;
    costs += match.cost;
  }
  fmt::print("pca: {:.2f} us, finds the best pose in {:.1f}% of them, at {:.1f}% more cost\n",
             time_of(pca), 100 * found / static_cast<double>(queries.size()),
             100 * (costs / best_costs - 1));
}

class MatchingTimer final : public TickObserver {
 public:
  std::vector<double> ticks;  // Milliseconds.

  void Starting(std::string_view system) override {
    if (matching_) spent_ += MicrosecondsSince(start_) / 1000;
    if (system.empty()) ticks.push_back(std::exchange(spent_, 0));
    matching_ = system == "matching";
    start_ = Stopwatch::now();
  }

 private:
  Stopwatch::time_point start_;
  bool matching_ = false;
  double spent_ = 0;
};

void TimeACrowd() {
  const Registry registry = StandardRegistry();
  const ScratchFolder folder;
  const std::string path = folder.Write("crowd.toml", R"(
rules = 2
map = { size = [400, 200] }
matchers.hero.throttle = 0.2334  # Seven ticks: a little over four searches a second.
army = [{ team = "red", unit = "hero", count = 500, at = [150, 100], order = "attack" },
        { team = "blue", unit = "hero", count = 500, at = [250, 100], order = "attack", facing = 180 }]
units.hero.health = 10000
)");
  World world(
      std::make_shared<Pack>(BakeScenario(path, {*FindStandardContent()}, registry).value()),
      registry, 1);
  MatchingTimer timer;
  size_t searches = 0;
  for (int tick = 0; tick < 600; ++tick) {
    world.Advance({}, &timer);
    searches += world.Get<PoseSearches>().queue.size();
  }
  std::ranges::sort(timer.ticks);
  fmt::print(
      "{} heroes, {} searches a second: median {:.3f} ms a tick, 99th percentile {:.3f} ms\n",
      world.Get<Matching>().pool.rows(), searches / 20, timer.ticks[300], timer.ticks[594]);
}

}  // namespace
}  // namespace phalanx

int main() try {
  const phalanx::Capture capture(PHALANX_TEST_DATA);
  if (capture.is_absent()) {
    fmt::print("skipped the course: there is no motion capture in {}\n", PHALANX_TEST_DATA);
  } else {
    phalanx::WalkTheCourse(capture);
    phalanx::RaceSearches(capture);
  }
  phalanx::TimeACrowd();
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
