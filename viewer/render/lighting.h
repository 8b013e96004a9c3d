#pragma once

#include <array>
#include <glm/vec4.hpp>

#include "sim/content/timeline.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {

inline constexpr int kShadowMapSide = 2048;

// The uniform block `Frame` of common.glsl. Colours are linear.
struct FrameBlock {
  glm::mat4 view_projection;
  glm::mat4 to_ray;     // From clip space to directions from the eye.
  glm::mat4 to_shadow;  // From the world to the shadow map's clip space.
  glm::vec4 eye;        // And the focal length.
  glm::vec4 to_sun;     // And the metres in a texel of the shadow map, or 0 if there is none.
  glm::vec4 sunlight;   // And the seconds.
  glm::vec4 skylight;   // And how much snow lies.
  glm::vec4 haze;       // And its density.
  glm::vec4 zenith;     // And the cover of cloud.
  glm::vec4 map;        // Its size, and the inverse of the fog's.
  glm::vec4 lawn;       // The centre of the blades of grass.
  std::array<glm::vec4, kMaxTeams> teams;
};

FrameBlock LightFrame(const Scene& scene, const View& view, const WeatherKey& weather,
                      bool shadows);

}  // namespace phalanx::viewer
