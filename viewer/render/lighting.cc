#include "viewer/render/lighting.h"

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "sim/nav/terrain.h"

namespace phalanx::viewer {
namespace {

struct SkyPreset {
  float darkness;
  glm::vec3 to_sun;
  glm::vec3 sunlight;
  glm::vec3 skylight;
  glm::vec3 haze;
  glm::vec3 zenith;
};

// Day, sunset, dusk and moonlight.
constexpr std::array<SkyPreset, 4> kSkyPresets = {{
    {0,
     {-0.25, -0.76, 0.6},
     {2.25, 1.95, 1.5},
     {0.33, 0.42, 0.6},
     {0.62, 0.74, 0.9},
     {0.12, 0.3, 0.78}},
    {0.3F,
     {-0.74, -0.52, 0.42},
     {2.7, 1.5, 0.7},
     {0.28, 0.31, 0.5},
     {0.8, 0.47, 0.3},
     {0.09, 0.14, 0.38}},
    {0.55F,
     {-0.74, -0.52, 0.42},
     {0.7, 0.5, 0.45},
     {0.17, 0.2, 0.36},
     {0.2, 0.18, 0.26},
     {0.03, 0.05, 0.16}},
    {1,
     {-0.5, -0.5, 0.7},
     {0.2, 0.27, 0.45},
     {0.06, 0.08, 0.16},
     {0.03, 0.04, 0.08},
     {0.005, 0.01, 0.04}},
}};

// The shadow map covers the ground nearest the camera. Its size and position snap to whole steps,
// so that the edges of shadows do not shimmer.
void FitShadows(const View& view, float ground, FrameBlock& block) {
  const float wanted = std::min(std::max(view.eye().z - ground, 0.F) * 1.9F + 26, 900.F);
  const float radius = std::exp2(std::ceil(std::log2(wanted) * 4) / 4);
  const float texel = 2 * radius / kShadowMapSide;
  const glm::vec3 focus(glm::vec2(view.eye() + view.forward() * radius * 0.8F), ground);
  const glm::mat4 turn = glm::lookAt(glm::vec3(block.to_sun), glm::vec3(0), glm::vec3(0, 0, 1));
  const glm::vec3 at = glm::round(glm::vec3(turn * glm::vec4(focus, 1)) / texel) * texel;
  block.to_shadow = glm::ortho(at.x - radius, at.x + radius, at.y - radius, at.y + radius,
                               -at.z - 3 * radius, -at.z + 3 * radius) *
                    turn;
  block.to_sun.w = texel;
}

}  // namespace

FrameBlock LightFrame(const Scene& scene, const View& view, const WeatherKey& weather,
                      bool shadows) {
  const float darkness = ToFloat(weather.darkness);
  size_t later = 1;
  while (later + 1 < kSkyPresets.size() && kSkyPresets[later].darkness < darkness) ++later;
  const SkyPreset& from = kSkyPresets[later - 1];
  const SkyPreset& to = kSkyPresets[later];
  const float share = (darkness - from.darkness) / (to.darkness - from.darkness);
  const auto now = [&](glm::vec3 SkyPreset::* member) {
    return glm::mix(from.*member, to.*member, share);
  };

  const float cloud = ToFloat(Max(weather.rain, weather.snow));
  const float ground = GroundHeight(*scene.terrain, view.eye());
  const float above = std::max(view.eye().z - ground, 0.F);
  // The air clears as the camera climbs, so that a whole army can be seen.
  const float density = (0.0005F + ToFloat(weather.mist) * 0.003F) / (1 + above / 70);
  const SceneFog& fog = scene.fog;
  const glm::vec2 fog_size =
      glm::vec2(std::max(fog.columns, 1), std::max(fog.rows, 1)) * fog.square_size;
  FrameBlock block{
      .view_projection = view.matrix(),
      .to_ray = glm::inverse(glm::translate(glm::dmat4(view.matrix()), glm::dvec3(view.eye()))),
      .to_shadow = glm::mat4(1),
      .eye = {view.eye(), view.focal_length()},
      .to_sun = {glm::normalize(now(&SkyPreset::to_sun)), 0},
      .sunlight = {now(&SkyPreset::sunlight) * (1 - cloud * 0.45F), std::fmod(scene.seconds, 3600)},
      .skylight = {now(&SkyPreset::skylight), ToFloat(weather.snow)},
      .haze = {now(&SkyPreset::haze), density},
      .zenith = {now(&SkyPreset::zenith), cloud},
      .map = {ToFloat(scene.terrain->size().x), ToFloat(scene.terrain->size().y), 1.F / fog_size},
      .lawn = {view.eye() + view.forward() * 18.F, 0}};
  for (size_t team = 0; team < scene.pack->teams.size(); ++team)
    block.teams[team] = {glm::pow(TeamColour(*scene.pack, team), glm::vec3(2.2F)), 1};
  if (shadows) FitShadows(view, ground, block);
  return block;
}

}  // namespace phalanx::viewer
