#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "scene/scene.h"

// Triangles for what stands on the ground. A map says only which cells are walls, so their look is
// guessed from their shape.

namespace phalanx::viewer {

// As in prop.glsl.
enum class Surface : uint8_t { kPlain, kStone, kPlanks, kTiles, kRock, kPlaster };

struct PropVertex {
  glm::vec3 position;
  glm::vec3 normal;
  std::array<uint8_t, 3> colour;  // sRGB.
  Surface surface;
};

// Battlements, houses and rocks, and a wood round the map.
std::vector<PropVertex> BuildScenery(const Pack& pack, const Terrain& terrain);

// The gates that are shut.
std::vector<PropVertex> BuildGates(const Pack& pack, const Terrain& terrain,
                                   std::span<const uint8_t> open);

}  // namespace phalanx::viewer
