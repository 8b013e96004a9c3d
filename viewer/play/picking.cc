#include "viewer/play/picking.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "scene/picking.h"

namespace phalanx::viewer {
namespace {

constexpr float kChestShare = 0.55F;  // Of a figure's height.
constexpr float kLeastPickReach = 6;  // Pixels.

glm::vec3 ChestOf(const AgentInstance& agent, const SceneFigure& figure) {
  return ToGlm(agent.position) + glm::vec3(0, 0, figure.height * kChestShare);
}

}  // namespace

const AgentInstance* AgentUnder(const Scene& scene, const View& view, glm::vec2 pixel) {
  const AgentInstance* best = nullptr;
  float least = INFINITY;
  ForEachLiving(scene, [&](const AgentInstance& agent, const SceneFigure& figure) {
    const glm::vec3 chest = ChestOf(agent, figure);
    const std::optional<glm::vec2> at = view.PixelOf(chest);
    const float off = at ? glm::distance(*at, pixel) : INFINITY;
    if (off >= least) return;
    const float reach =
        figure.height * kChestShare * view.focal_length() / glm::distance(chest, view.eye());
    if (off > std::max(reach, kLeastPickReach)) return;
    least = off;
    best = &agent;
  });
  return best;
}

std::optional<glm::vec2> ChestPixel(const AgentInstance& agent, const SceneFigure& figure,
                                    const View& view) {
  return view.PixelOf(ChestOf(agent, figure));
}

const SceneStructure* StructureUnder(const Scene& scene, Vec2 ground) {
  const auto found = std::ranges::find_if(
      scene.structures, [x = ToFloat(ground.x), y = ToFloat(ground.y)](const SceneStructure& one) {
        return x >= one.low[0] && x < one.high[0] && y >= one.low[1] && y < one.high[1];
      });
  return found != scene.structures.end() ? &*found : nullptr;
}

}  // namespace phalanx::viewer
