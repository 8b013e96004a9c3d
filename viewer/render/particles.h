#pragma once

#include <glm/vec4.hpp>
#include <vector>

#include "client/timeline_frame.h"
#include "viewer/render/view.h"

// All that is drawn as a small soft shape. Each is a function of the battle's time and keeps no
// state, so it pauses and scrubs with a replay.

namespace phalanx::viewer {

struct Particle {
  // As in particle.glsl. The last two lie on the ground.
  enum class Shape : uint8_t { kPuff, kStreak, kArrow, kRing, kPool };

  Particle(Shape kind, glm::vec3 at, float radius, glm::vec4 tint, glm::vec3 trail = {})
      : position(at), size(radius), tail(trail), shape(static_cast<float>(kind)), colour(tint) {}

  glm::vec3 position;
  float size;
  glm::vec3
      tail;  // From the head of a streak or an arrow. For a ring, x is its share of the radius.
  float shape;
  glm::vec4 colour;  // Premultiplied, so one with no alpha only adds light.
};

// A thin ring that marks a place for the player.
inline Particle MarkerRing(glm::vec3 at, float radius, glm::vec4 colour) {
  return {Particle::Shape::kRing, at, radius, colour, glm::vec3(0.2, 0, 0)};
}

// Missiles, blasts, what burns or freezes, and the places that can be captured.
void AddBattleParticles(const Scene& scene, const View& view, std::vector<Particle>& out);

// Effects and weather. It knows the kinds fire, smoke and dust, and draws any other as a glow.
void AddTimelineParticles(const Scene& scene, const TimelineFrame& frame, const View& view,
                          std::vector<Particle>& out);

}  // namespace phalanx::viewer
