#include "viewer/render/view.h"

#include <algorithm>
#include <cstring>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "scene/picking.h"
#include "scene/team_colours.h"
#include "sim/content/pack.h"
#include "sim/nav/terrain.h"

namespace phalanx::viewer {
namespace {

constexpr float kFurthest = 20000;

// Straight down, north is up.
glm::vec3 UpFor(glm::vec3 forward) {
  return std::abs(forward.z) > 0.9999F ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
}

}  // namespace

float GroundHeight(const Terrain& terrain, glm::vec2 at) {
  return HeightUnder(terrain, at.x, at.y);
}

std::optional<glm::vec3> PaintColour(const Pack& pack, Cell cell) {
  const uint8_t kind = pack.ground.empty() ? 0 : pack.ground[cell.y * pack.map[0].columns + cell.x];
  if (kind == 0) return std::nullopt;
  const auto [red, green, blue] = pack.terrain[kind - 1].colour;
  return glm::vec3(red, green, blue) / 255.F;
}

glm::vec3 TeamColour(const Pack& pack, size_t team) { return ToGlm(ColourOfTeam(pack, team)); }

View::View(glm::vec3 eye, glm::vec3 look, float fov, Extent size)
    : eye_(eye),
      look_(look == eye ? eye + glm::vec3(1, 0, 0) : look),
      size_(size),
      focal_length_(static_cast<float>(size.height) / 2 / std::tan(glm::radians(fov) / 2)) {
  const float nearest = std::clamp((eye.z - look.z) / 12, 0.25F, 100.F);
  const float aspect = static_cast<float>(size.width) / static_cast<float>(size.height);
  matrix_ = glm::perspective(glm::radians(fov), aspect, nearest, kFurthest) *
            glm::lookAt(eye_, look_, UpFor(forward()));
}

glm::vec3 View::forward() const { return glm::normalize(look_ - eye_); }

SceneCamera View::ToSceneCamera() const {
  SceneCamera lens{.eye = {eye_.x, eye_.y, eye_.z}, .focal_length = focal_length_};
  std::memcpy(lens.view_projection.data(), &matrix_, sizeof matrix_);
  return lens;
}

std::optional<glm::vec2> View::PixelOf(glm::vec3 point) const {
  const glm::vec4 clip = matrix_ * glm::vec4(point, 1);
  if (clip.w <= 0) return std::nullopt;
  return (glm::vec2(clip.x, -clip.y) / clip.w + 1.F) * glm::vec2(size_.width, size_.height) / 2.F;
}

glm::vec3 View::GroundUnder(glm::vec2 pixel, const Terrain& terrain) const {
  const glm::vec3 ahead = forward();
  const glm::vec3 right = glm::normalize(glm::cross(ahead, UpFor(ahead)));
  pixel -= glm::vec2(size_.width, size_.height) / 2.F;
  const glm::vec3 ray =
      glm::normalize(ahead * focal_length_ + right * pixel.x + glm::cross(ahead, right) * pixel.y);
  return ToGlm(MarchToGround(terrain, {{eye_.x, eye_.y, eye_.z}, {ray.x, ray.y, ray.z}}).point);
}

}  // namespace phalanx::viewer
