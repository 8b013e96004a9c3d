#pragma once

#include <functional>
#include <span>
#include <unordered_set>
#include <vector>

#include "viewer/play/banner_tracker.h"
#include "viewer/render/view.h"

namespace phalanx::viewer {

// A banner's place in the picture, in pixels.
struct PlacedBanner {
  // The layout of a full banner, in its own units, of which `scale` is the size.
  static constexpr float kWidth = 24;
  static constexpr float kHeight = 34;  // Of the morale bar and the cloth.
  static constexpr float kPole = 13;    // From the foot to the cloth.
  static constexpr glm::vec2 kPennant{12, 14};

  // The corners of its cloth and bar.
  glm::vec2 low() const { return high() - size(); }
  glm::vec2 high() const { return foot + glm::vec2(size().x / 2, is_full ? -kPole * scale : 0); }
  glm::vec2 size() const { return (is_full ? glm::vec2(kWidth, kHeight) : kPennant) * scale; }

  SquadBanner banner;
  glm::vec2 foot{};   // Just over the heads at the squad's centre.
  glm::vec2 ahead{};  // A unit vector: the way that the squad faces.
  float distance = 0;
  float scale = 1;
  bool is_full = false;  // Otherwise it is a small pennant, with only its team and morale.
  bool is_selected = false;
};

// Places banners so that none covers another, as a map's labels are placed: greedily, the most
// important first. One that is far off or has no room becomes a pennant, or failing that is left
// out.
class BannerLayout {
 public:
  static constexpr size_t kMostFull = 120;
  static constexpr size_t kMostPlaced = 600;

  // The result is back to front. `ui_scale` is the pixels in one unit of the panels' layout.
  std::vector<PlacedBanner> Place(std::span<const TrackedBanner> banners, const View& view,
                                  const Terrain& terrain, float ui_scale,
                                  const std::function<bool(uint16_t squad)>& is_selected);

 private:
  // The ids that were shown in the last frame. They keep their places, so that nothing flickers.
  std::unordered_set<uint32_t> were_full_;
  std::unordered_set<uint32_t> were_placed_;
};

}  // namespace phalanx::viewer
