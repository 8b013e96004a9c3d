#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "scene/scene.h"
#include "sim/agents/agents.h"

namespace phalanx {

inline uint8_t FlagsOf(uint8_t agent_status) {
  return static_cast<uint8_t>(
      ((agent_status & status::kTranslucent) != 0 ? AgentInstance::kTranslucent : 0) |
      ((agent_status & status::kHero) != 0 ? AgentInstance::kHero : 0));
}

// Rounded up, so that only the dying have none.
inline uint8_t HealthByte(Fixed health, Fixed full) {
  return static_cast<uint8_t>(
      std::clamp<int64_t>((int64_t{health.raw} * 255 + full.raw - 1) / full.raw, 0, 255));
}

// Fills a scene's instance lists for one frame: it counts each agent, culls it against the frustum,
// and picks its level of detail.
class InstanceSorter {
 public:
  InstanceSorter(const SceneCamera& lens, size_t agents, Scene& scene)
      : scene_(scene), eye_(lens.eye), dot_step_(static_cast<uint32_t>(agents / kMostDots + 1)) {
    // The four sides of the frustum, moved out so that a body or a shadow that reaches in counts.
    const auto& m = lens.view_projection;
    for (size_t side = 0; side < 4; ++side) {
      const float sign = side % 2 == 0 ? 1 : -1;
      for (size_t i = 0; i < 4; ++i) planes_[i][side] = m[4 * i + 3] + sign * m[4 * i + side / 2];
      planes_[3][side] +=
          kMargin * std::hypot(planes_[0][side], planes_[1][side], planes_[2][side]);
    }
    for (size_t i = 0; i < 3; ++i) {
      const float reach = SceneCamera::kPersonHeight * lens.focal_length / lens.least_pixels[i];
      squared_reach_[i] = reach * reach;
    }
    for (SceneFigure& figure : scene.figures) {
      for (std::vector<AgentInstance>& level : figure.instances) level.clear();
    }
    scene.strength = {};
    scene.dots.clear();
  }

  // `number` is any stable id of the agent, so that the same agents are minimap dots in every
  // frame.
  void CountLiving(uint32_t number, const Float3& at, uint8_t team) {
    AddStrength(team, 1);
    if (number % dot_step_ == 0) AddDot({at[0], at[1], team});
  }
  void AddStrength(uint8_t team, uint32_t living) { scene_.strength[team] += living; }
  void AddDot(const SceneDot& dot) { scene_.dots.push_back(dot); }
  uint32_t dot_step() const { return dot_step_; }

  bool IsInView(const Float3& at) const {
    const auto inside = [&](size_t side) {
      const float depth =
          planes_[0][side] * at[0] + planes_[1][side] * at[1] + planes_[2][side] * at[2];
      return static_cast<int>(depth + planes_[3][side] >= 0);
    };
    return (inside(0) & inside(1) & inside(2) & inside(3)) != 0;
  }

  DrawLevel LevelAt(const Float3& at) const {
    const Float3 way = {at[0] - eye_[0], at[1] - eye_[1], at[2] - eye_[2]};
    const float squared = way[0] * way[0] + way[1] * way[1] + way[2] * way[2];
    int level = 0;
    for (const float reach : squared_reach_) level += squared < reach ? 1 : 0;
    return static_cast<DrawLevel>(level);
  }

  AgentInstance& Add(uint16_t unit, DrawLevel level) {
    SceneFigure& figure = scene_.figures[scene_.figure_of_unit[unit]];
    AgentInstance& instance = figure.instances[static_cast<size_t>(level)].emplace_back();
    instance.unit = unit;
    return instance;
  }

  // The instances must all be of one unit.
  void Add(std::span<const AgentInstance> run, DrawLevel level) {
    SceneFigure& figure = scene_.figures[scene_.figure_of_unit[run[0].unit]];
    std::vector<AgentInstance>& list = figure.instances[static_cast<size_t>(level)];
    list.insert(list.end(), run.begin(), run.end());
  }

 private:
  static constexpr size_t kMostDots = 3000;
  static constexpr float kMargin = 4;

  Scene& scene_;
  Float3 eye_;
  uint32_t dot_step_;
  std::array<std::array<float, 4>, 4> planes_{};  // By coefficient, then by side.
  Float3 squared_reach_{};
};

}  // namespace phalanx
