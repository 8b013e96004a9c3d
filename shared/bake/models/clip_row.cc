#include "bake/models/clip_row.h"

#include <fmt/core.h>

#include <cmath>

namespace phalanx {
namespace {

constexpr double kCurveTolerance = 0.001;

// Douglas-Peucker curve simplification, with time as the parameter.
void SimplifyCurve(const std::vector<glm::dvec3>& path, std::vector<bool>& kept) {
  std::vector<std::pair<size_t, size_t>> stretches = {{0, path.size() - 1}};
  while (!stretches.empty()) {
    const auto [first, last] = stretches.back();
    stretches.pop_back();
    kept[first] = kept[last] = true;
    double worst = kCurveTolerance;
    size_t bend = first;
    for (size_t i = first + 1; i < last; ++i) {
      const double share = static_cast<double>(i - first) / static_cast<double>(last - first);
      const double error = glm::distance(path[i], glm::mix(path[first], path[last], share));
      if (error > worst) std::tie(worst, bend) = std::pair(error, i);
    }
    if (bend != first) stretches.insert(stretches.end(), {{first, bend}, {bend, last}});
  }
}

}  // namespace

SourceNode ClipRowOf(const Take& take, const std::string& name, const Place& place) {
  const auto steps = std::max<size_t>(1, std::lround(take.seconds() * 60));
  const auto time_of = [&](size_t i) {
    return take.seconds() * static_cast<double>(i) / static_cast<double>(steps);
  };
  std::vector<glm::dvec3> path(steps + 1);
  for (size_t i = 0; i <= steps; ++i) path[i] = take.MotionAt(time_of(i)).position;
  std::vector<bool> kept(path.size());
  SimplifyCurve(path, kept);

  SourceNode curve{.kind = SourceNode::Kind::kList, .key = "root_motion", .place = place};
  for (size_t i = 0; i <= steps; ++i) {
    if (!kept[i]) continue;
    // The table's second axis is to the right.
    const std::string key =
        fmt::format("{:.5f}:{:.4f}:{:.4f}:{:.4f}", time_of(i), path[i].x, -path[i].y, path[i].z);
    curve.items.push_back(SourceNode::Scalar("", key, place));
  }
  return {.kind = SourceNode::Kind::kTable,
          .key = name,
          .place = place,
          .items = {SourceNode::Scalar("seconds", fmt::format("{:.5f}", take.seconds()), place),
                    curve}};
}

}  // namespace phalanx
