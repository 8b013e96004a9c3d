#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>

#include "scene/scene.h"
#include "sim/nav/terrain.h"
#include "viewer/windows/atlas_layout.h"

namespace phalanx::viewer {

inline glm::vec3 ToGlm(const Float3& v) { return {v[0], v[1], v[2]}; }
inline glm::vec2 ToGlm(Vec2 v) { return {ToFloat(v.x), ToFloat(v.y)}; }
inline Vec2 FromGlm(glm::vec2 v) { return {ToFixed(v.x), ToFixed(v.y)}; }

// The ground's height under any point, on the map or off it.
float GroundHeight(const Terrain& terrain, glm::vec2 at);

// The colour of a cell's kind of ground, in sRGB. Plain ground has none.
std::optional<glm::vec3> PaintColour(const Pack& pack, Cell cell);

// In sRGB. A team that is named after a colour has it.
glm::vec3 TeamColour(const Pack& pack, size_t team);

// A camera and its picture. Pixels count from the top left.
class View {
 public:
  View() : View({0, -1, 1}, {}, 45, {1, 1}) {}
  // `fov` is in degrees, from top to bottom.
  View(glm::vec3 eye, glm::vec3 look, float fov, Extent size);

  glm::vec3 eye() const { return eye_; }
  glm::vec3 look() const { return look_; }
  glm::vec3 forward() const;
  Extent size() const { return size_; }
  const glm::mat4& matrix() const { return matrix_; }
  float focal_length() const { return focal_length_; }
  SceneCamera ToSceneCamera() const;

  // Nothing for a point behind the camera.
  std::optional<glm::vec2> PixelOf(glm::vec3 point) const;
  // The ground under a pixel or, for a pixel of the sky, far off that way.
  glm::vec3 GroundUnder(glm::vec2 pixel, const Terrain& terrain) const;

 private:
  glm::vec3 eye_;
  glm::vec3 look_;
  Extent size_;
  float focal_length_;
  glm::mat4 matrix_;
};

}  // namespace phalanx::viewer
