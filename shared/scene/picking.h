#pragma once

#include <array>
#include <vector>

#include "scene/scene.h"

// What lies under a cursor or within a box, in a scene that has been built.

namespace phalanx {

// Visits each living agent of a scene, with its figure. A timeline's actors are not agents.
void ForEachLiving(const Scene& scene, const auto& visit) {
  for (const SceneFigure& figure : scene.figures) {
    for (const std::vector<AgentInstance>& level : figure.instances) {
      for (const AgentInstance& agent : level) {
        if (agent.health > 0 && (agent.flags & AgentInstance::kActor) == 0) visit(agent, figure);
      }
    }
  }
}

struct SceneRay {
  Float3 origin{};
  Float3 direction{};  // One metre long.

  Float3 At(float distance) const {
    return {origin[0] + direction[0] * distance, origin[1] + direction[1] * distance,
            origin[2] + direction[2] * distance};
  }
};

// The ground's height under any point, on the map or off it.
float HeightUnder(const Terrain& terrain, float x, float y);

struct GroundHit {
  bool is_hit = false;
  float distance = 0;  // Along the ray. After a miss, that at which it gave up.
  Float3 point{};      // On the ground, under that place.
};
GroundHit MarchToGround(const Terrain& terrain, const SceneRay& ray);

// The first living agent that a ray meets within `reach`, taking each as an upright cylinder. Null
// if there is none.
const AgentInstance* PickAgent(const Scene& scene, const SceneRay& ray, float reach);

// The living agents whose chests a camera shows within a rectangle of normalised device
// coordinates.
std::vector<AgentInstance> AgentsInBox(const Scene& scene,
                                       const std::array<float, 16>& view_projection,
                                       std::array<float, 2> corner, std::array<float, 2> opposite);

}  // namespace phalanx
