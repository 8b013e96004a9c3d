#include "scene/picking.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "sim/content/pack.h"
#include "sim/nav/terrain.h"

namespace phalanx {
namespace {

// The distance at which a ray enters an upright cylinder: where it is within both the circle and
// the slab between foot and head.
std::optional<float> EnterCylinder(const SceneRay& ray, const Float3& foot, float radius,
                                   float height) {
  constexpr float kTiny = 1e-12F;
  const auto [dx, dy, dz] = ray.direction;
  const float x = ray.origin[0] - foot[0];
  const float y = ray.origin[1] - foot[1];
  const float level_squared = std::max(dx * dx + dy * dy, kTiny);
  const float closest = -(x * dx + y * dy) / level_squared;
  const float miss_x = x + dx * closest;
  const float miss_y = y + dy * closest;
  const float spare = radius * radius - miss_x * miss_x - miss_y * miss_y;
  if (spare < 0) return std::nullopt;
  const float half_chord = std::sqrt(spare / level_squared);
  const float rise = std::abs(dz) < kTiny ? kTiny : dz;
  const float at_foot = (foot[2] - ray.origin[2]) / rise;
  const float at_head = (foot[2] + height - ray.origin[2]) / rise;
  const float enters = std::max({0.F, closest - half_chord, std::min(at_foot, at_head)});
  const float leaves = std::min(closest + half_chord, std::max(at_foot, at_head));
  return enters <= leaves ? std::optional(enters) : std::nullopt;
}

}  // namespace

float HeightUnder(const Terrain& terrain, float x, float y) {
  const auto on_map = [](float value) {
    return ToFixed(std::clamp(value, 0.F, ToFloat(kMaxMapSize)));
  };
  return ToFloat(terrain.GroundAt(terrain.Confine({on_map(x), on_map(y)})));
}

GroundHit MarchToGround(const Terrain& terrain, const SceneRay& ray) {
  constexpr float kReach = 5000;
  constexpr float kSafeShare = 0.7F;  // Of the height above any slope that can be walked.
  constexpr int kMostSteps = 1000;
  GroundHit hit;
  for (int step = 0; step < kMostSteps; ++step) {
    const Float3 at = ray.At(hit.distance);
    hit.point = {at[0], at[1], HeightUnder(terrain, at[0], at[1])};
    const float above = at[2] - hit.point[2];
    hit.is_hit = above < 0.01F;
    if (hit.is_hit || hit.distance > kReach) break;
    hit.distance += above * kSafeShare;
  }
  return hit;
}

const AgentInstance* PickAgent(const Scene& scene, const SceneRay& ray, float reach) {
  const AgentInstance* first = nullptr;
  ForEachLiving(scene, [&](const AgentInstance& agent, const SceneFigure& figure) {
    const float radius = ToFloat(scene.pack->units[agent.unit].radius);
    const std::optional<float> distance = EnterCylinder(ray, agent.position, radius, figure.height);
    if (!distance || *distance >= reach) return;
    reach = *distance;
    first = &agent;
  });
  return first;
}

std::vector<AgentInstance> AgentsInBox(const Scene& scene,
                                       const std::array<float, 16>& view_projection,
                                       std::array<float, 2> corner, std::array<float, 2> opposite) {
  std::vector<AgentInstance> inside;
  ForEachLiving(scene, [&](const AgentInstance& agent, const SceneFigure& figure) {
    const auto clip = [&](size_t axis) {
      const float* row = &view_projection[axis];
      return row[0] * agent.position[0] + row[4] * agent.position[1] +
             row[8] * (agent.position[2] + figure.height / 2) + row[12];
    };
    const float w = clip(3);
    const auto is_between = [&](size_t axis) {
      const auto [low, high] = std::minmax(corner[axis], opposite[axis]);
      return clip(axis) >= low * w && clip(axis) <= high * w;
    };
    if (w > 0 && is_between(0) && is_between(1)) inside.push_back(agent);
  });
  return inside;
}

}  // namespace phalanx
