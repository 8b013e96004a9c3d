#include "viewer/play/camera_rig.h"

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>

namespace phalanx::viewer {
namespace {

constexpr float kFieldOfView = 42;

}  // namespace

void CameraRig::Place(std::span<const float> numbers) {
  placed_ = true;
  focus_ = {numbers[0], numbers[1]};
  Boom& boom = following_ ? follow_ : overhead_;
  if (numbers.size() > 2) boom.distance = numbers[2];
  if (numbers.size() > 3) yaw_ = numbers[3];
  if (numbers.size() > 4) boom.pitch = numbers[4];
}

void CameraRig::Frame(std::span<const SquadSummary> squads, glm::vec2 map_size, bool own) {
  glm::vec2 low = squads.empty() ? glm::vec2(0) : map_size;
  glm::vec2 high = map_size - low;
  for (const SquadSummary& squad : squads) {
    const glm::vec2 at = ToGlm(squad.centre);
    low = glm::min(low, at);
    high = glm::max(high, at);
  }
  placed_ = true;
  focus_ = (low + high) / 2.F;
  const glm::vec2 span = high - low;
  const glm::vec2 inward = 0.5F - focus_ / map_size;
  const bool faces_east_or_west =
      own ? std::abs(inward.x) > std::abs(inward.y) || span.y > 3 * span.x : span.y > 2 * span.x;
  yaw_ =
      faces_east_or_west ? (inward.x >= 0 ? 15.F : 195.F) : (!own || inward.y >= 0 ? 75.F : 255.F);
  overhead_.distance = std::clamp(glm::length(span) * 0.8F + 28, 34.F, own ? 90.F : 2000.F);
}

void CameraRig::MoveTo(glm::vec2 focus) {
  focus_ = focus;
  following_ = false;
}

glm::vec2 CameraRig::ToGround(glm::vec2 way) const {
  const glm::vec2 ahead(std::cos(glm::radians(yaw_)), std::sin(glm::radians(yaw_)));
  return ahead * way.y + glm::vec2(ahead.y, -ahead.x) * way.x;
}

void CameraRig::Update(const Input& input, glm::vec2 pan, glm::vec2 drag, float seconds,
                       const std::optional<glm::vec3>& hero, glm::vec2 map_size) {
  if (pan != glm::vec2(0)) following_ = false;
  Boom& boom = following_ ? follow_ : overhead_;
  const float zoom = input.wheel + input.Axis('=', '-') * seconds * 10;
  boom.distance = std::clamp(boom.distance * std::pow(0.87F, zoom), 3.F, 9000.F);
  const float tilt = input.Axis(key::kPageUp, key::kPageDown) * seconds * 50 + drag.y * 120;
  boom.pitch = std::clamp(boom.pitch + tilt, 3.F, 89.F);
  yaw_ += input.Axis('Q', 'E') * seconds * 100 - drag.x * 180;
  focus_ += ToGround(pan) * boom.distance * seconds;
  if (following_ && hero) {
    // A frame of no length is a still picture, which has no time to catch up.
    focus_ = glm::mix(glm::vec2(*hero), focus_, seconds > 0 ? std::exp(-seconds * 12) : 0);
  }
  focus_ = glm::clamp(focus_, glm::vec2(0), map_size);
}

View CameraRig::ViewOf(const Terrain& terrain, Extent size) const {
  const Boom& boom = following_ ? follow_ : overhead_;
  const glm::vec3 look(focus_, GroundHeight(terrain, focus_) + (following_ ? 1.8F : 1.F));
  const float pitch = glm::radians(boom.pitch);
  glm::vec3 eye =
      look + glm::vec3(ToGround({0, -std::cos(pitch)}), std::sin(pitch)) * boom.distance;
  eye.z = std::max(eye.z, GroundHeight(terrain, eye) + 0.6F);
  return {eye, look, kFieldOfView, size};
}

}  // namespace phalanx::viewer
