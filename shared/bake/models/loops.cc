#include "bake/models/loops.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/spelling.h"

namespace phalanx {
namespace {

// In frames. A sprinter's stride takes half a second, and a short idle looks like a twitch.
constexpr size_t kShortestStride = 12;
constexpr size_t kShortestIdle = 45;
constexpr size_t kLongestCycle = 150;

constexpr double kSlowestTravel = 0.15;  // m/s
// A take often starts or ends at rest, which repeats better than any stride.
constexpr double kLeastShareOfPace = 0.85;
constexpr double kWidestClosableSeam = 0.25;  // Metres.
// The frames for which a difference in velocity counts as one in position.
constexpr double kVelocityFrames = 2;

using JointPlaces = std::vector<glm::dvec3>;

JointPlaces JointPlacesAt(const Take& take, double time) {
  const NodePoses poses = take.NodesAt(time);
  JointPlaces places;
  for (size_t i = 0; i < poses.matrices.size(); ++i) {
    if (take.model().nodes[i].is_joint) places.emplace_back(poses.matrices[i][3]);
  }
  return places;
}

double WidestGap(const JointPlaces& a, const JointPlaces& b) {
  double widest = 0;
  for (size_t i = 0; i < a.size(); ++i) widest = std::max(widest, glm::distance(a[i], b[i]));
  return widest;
}

struct CycleFrame {
  JointPlaces places;
  JointPlaces steps;  // Each joint's move in a frame.
  RootMotion root;
};

double TimeOfFrame(size_t frame) { return static_cast<double>(frame) * kOneFrame; }

// The last frame of a capture holds, and so is left out.
std::vector<CycleFrame> SampleCycleFrames(const Take& take) {
  std::vector<CycleFrame> frames(static_cast<size_t>(take.seconds() / kOneFrame + 0.01));
  for (size_t i = 0; i < frames.size(); ++i)
    frames[i] = {JointPlacesAt(take, TimeOfFrame(i)), {}, take.MotionAt(TimeOfFrame(i))};
  for (size_t i = 0; frames.size() > 1 && i < frames.size(); ++i) {
    const size_t later = std::max<size_t>(i, 1);
    for (size_t joint = 0; joint < frames[i].places.size(); ++joint)
      frames[i].steps.push_back(frames[later].places[joint] - frames[later - 1].places[joint]);
  }
  return frames;
}

}  // namespace

double SeamOf(const Take& take) {
  return WidestGap(JointPlacesAt(take, 0), JointPlacesAt(take, take.seconds()));
}

std::string WarningOfSeam(const Take& take, const std::string& name) {
  const double seam = SeamOf(take);
  // Many exporters leave out a loop's last frame, as it is the first again.
  const double step = WidestGap(JointPlacesAt(take, 0), JointPlacesAt(take, kOneFrame));
  if (seam <= std::max(kVisibleSeam, 1.5 * step)) return "";
  const std::string fault = fmt::format(
      "the clip {} loops, and a joint jumps {:.0f} cm at its seam; ", Quote(name), seam * 100);
  const std::optional<Cycle> cycle = FindCycle(take);
  if (!cycle) return fault + "it has no cycle, so it should not be looped";
  return fault + fmt::format(
                     "cut it to its best cycle, from {:.3f} to {:.3f} s, with `start`, `end` and "
                     "`close_seam = true`",
                     cycle->start, cycle->end);
}

std::optional<Cycle> FindCycle(const Take& take) {
  const std::vector<CycleFrame> frames = SampleCycleFrames(take);
  if (frames.size() <= kShortestStride) return std::nullopt;
  const auto pace_of = [&](size_t first, size_t last) {
    return glm::distance(frames[first].root.position, frames[last].root.position) /
           TimeOfFrame(last - first);
  };
  const double pace = pace_of(0, frames.size() - 1);
  const bool travels = pace >= kSlowestTravel;
  const size_t shortest =
      travels ? kShortestStride : std::clamp(frames.size() / 2, kShortestStride, kShortestIdle);

  std::optional<Cycle> best;
  double least_cost = INFINITY;
  for (size_t first = 0; first < frames.size(); ++first) {
    const size_t limit = std::min(frames.size(), first + kLongestCycle + 1);
    for (size_t last = first + shortest; last < limit; ++last) {
      if (travels && pace_of(first, last) < pace * kLeastShareOfPace) continue;
      const double seam = WidestGap(frames[first].places, frames[last].places);
      const double cost =
          seam + kVelocityFrames * WidestGap(frames[first].steps, frames[last].steps);
      if (seam > kWidestClosableSeam || cost >= least_cost) continue;
      least_cost = cost;
      best = {TimeOfFrame(first), TimeOfFrame(last), seam};
    }
  }
  return best;
}

}  // namespace phalanx
