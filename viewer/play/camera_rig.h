#pragma once

#include <optional>
#include <span>

#include "stream/squad_summary.h"
#include "viewer/play/input.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {

// The player's camera: overhead, or following the hero. Each keeps its own distance and pitch.
class CameraRig {
 public:
  // X, Y, and then any of distance, yaw and pitch.
  void Place(std::span<const float> numbers);
  // Frames some squads in the view: from behind them if they are the player's own.
  void Frame(std::span<const SquadSummary> squads, glm::vec2 map_size, bool own);
  void MoveTo(glm::vec2 focus);
  void Follow(bool on) { following_ = on; }

  // `pan` is to the right and ahead, and `drag` is in shares of the picture's height.
  void Update(const Input& input, glm::vec2 pan, glm::vec2 drag, float seconds,
              const std::optional<glm::vec3>& hero, glm::vec2 map_size);
  View ViewOf(const Terrain& terrain, Extent size) const;

  bool is_placed() const { return placed_; }
  bool is_following() const { return following_; }
  // Converts a direction from (right, ahead) to (east, north).
  glm::vec2 ToGround(glm::vec2 way) const;

 private:
  struct Boom {
    float distance;
    float pitch;  // Degrees below the horizon.
  };

  bool placed_ = false;
  bool following_ = false;
  glm::vec2 focus_{};
  float yaw_ = 90;
  Boom overhead_{60, 38};
  Boom follow_{10, 20};
};

}  // namespace phalanx::viewer
