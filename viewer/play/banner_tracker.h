#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <unordered_map>
#include <vector>

#include "stream/squad_banners.h"
#include "stream/stream_receiver.h"

namespace phalanx::viewer {

// A banner, and where to draw it in this frame.
struct TrackedBanner {
  SquadBanner banner;
  glm::vec2 position{};
  glm::vec2 ahead{};  // The way that it faces: up to 1 long, and shorter while it turns.
};

// Moves banners smoothly. A stream reports them only once a second, so between reports each follows
// a bearer: an agent of its team and unit that was near its centre.
class BannerTracker {
 public:
  // `agents` is a stream's, sorted by alias, or empty for a world. `seconds` of the battle have
  // passed; with 0, as for a still picture, each banner is exactly at its place.
  std::vector<TrackedBanner> Update(std::span<const SquadBanner> banners,
                                    std::span<const SeenAgent> agents, float seconds);

 private:
  struct Track {
    Vec2 reported;
    uint32_t bearer = 0;  // An alias, or 0.
    Vec2 from_bearer;     // To the centre, at that report.
    Vec2 target;
    glm::vec2 position{};
    glm::vec2 ahead{};
  };

  static void ChooseBearer(const SquadBanner& banner, std::span<const SeenAgent> agents,
                           Track& track);

  std::unordered_map<uint32_t, Track> tracks_;  // By the banner's id.
};

}  // namespace phalanx::viewer
