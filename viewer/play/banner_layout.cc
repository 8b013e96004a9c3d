#include "viewer/play/banner_layout.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/vector_relational.hpp>
#include <tuple>

namespace phalanx::viewer {
namespace {

constexpr float kOverHeads = 2.6F;  // Metres.
// In units of the panels' layout for each metre at the squad: the least for a full banner, and that
// at which it has its whole size.
constexpr float kLeastFullZoom = 2.6F;
constexpr float kWholeSizeZoom = 14;
constexpr float kSmallestFull = 0.68F;
// One that is already shown needs this much less room and zoom than a new one.
constexpr float kHysteresis = 0.12F;

// A handful of men counts as further off than a regiment, so its banner is smaller and gives way.
float ApparentDistance(const PlacedBanner& one) {
  constexpr float kRegiment = 50;
  return one.distance / std::clamp(std::sqrt(one.banner.count / kRegiment), 0.35F, 1.F);
}

bool HasRoom(const PlacedBanner& banner, bool is_shown, std::span<const PlacedBanner> placed) {
  const glm::vec2 margin = banner.size() * (is_shown ? 0 : kHysteresis);
  const glm::vec2 low = banner.low() - margin;
  const glm::vec2 high = banner.high() + margin;
  return std::ranges::none_of(placed, [&](const PlacedBanner& other) {
    return glm::all(glm::lessThan(low, other.high())) && glm::all(glm::lessThan(other.low(), high));
  });
}

// Nothing if it is outside the picture.
std::optional<PlacedBanner> Project(const TrackedBanner& tracked, const View& view,
                                    const Terrain& terrain, float ui_scale) {
  const glm::vec3 point(tracked.position, GroundHeight(terrain, tracked.position) + kOverHeads);
  const std::optional<glm::vec2> foot = view.PixelOf(point);
  const std::optional<glm::vec2> front = view.PixelOf(point + glm::vec3(tracked.ahead, 0));
  const glm::vec2 screen(view.size().width, view.size().height);
  const float margin = (PlacedBanner::kHeight + PlacedBanner::kPole) * ui_scale;
  if (!foot || !front || *foot != glm::clamp(*foot, glm::vec2(-margin), screen + margin))
    return std::nullopt;
  return PlacedBanner{.banner = tracked.banner,
                      .foot = glm::round(*foot),
                      .ahead = *front == *foot ? glm::vec2(0, -1) : glm::normalize(*front - *foot),
                      .distance = std::max(glm::distance(point, view.eye()), 1.F)};
}

}  // namespace

std::vector<PlacedBanner> BannerLayout::Place(
    std::span<const TrackedBanner> banners, const View& view, const Terrain& terrain,
    float ui_scale, const std::function<bool(uint16_t squad)>& is_selected) {
  std::vector<PlacedBanner> wanted;
  for (const TrackedBanner& tracked : banners) {
    if (std::optional<PlacedBanner> banner = Project(tracked, view, terrain, ui_scale)) {
      banner->is_selected = is_selected(tracked.banner.squad);
      wanted.push_back(*banner);
    }
  }
  std::ranges::sort(wanted, {}, [&](const PlacedBanner& one) {
    const uint32_t id = one.banner.id;
    return std::tuple(!one.is_selected, !were_full_.contains(id), !were_placed_.contains(id),
                      ApparentDistance(one), id);
  });

  std::vector<PlacedBanner> placed;
  for (PlacedBanner& one : wanted) {
    const bool was_full = were_full_.contains(one.banner.id);
    const float zoom = view.focal_length() / ApparentDistance(one) / ui_scale;
    if (placed.size() == kMostFull || zoom < kLeastFullZoom * (was_full ? 1 - kHysteresis : 1))
      continue;
    one.scale = ui_scale * glm::mix(kSmallestFull, 1.F, std::min(zoom / kWholeSizeZoom, 1.F));
    one.is_full = true;
    one.is_full = HasRoom(one, was_full, placed);
    if (one.is_full) placed.push_back(one);
  }
  for (PlacedBanner& one : wanted) {
    if (one.is_full || placed.size() == kMostPlaced) continue;
    const float zoom = view.focal_length() / ApparentDistance(one) / ui_scale;
    one.scale = ui_scale * glm::mix(0.7F, 1.F, std::min(zoom / kLeastFullZoom, 1.F));
    if (HasRoom(one, were_placed_.contains(one.banner.id), placed)) placed.push_back(one);
  }

  were_full_.clear();
  were_placed_.clear();
  for (const PlacedBanner& one : placed) {
    were_placed_.insert(one.banner.id);
    if (one.is_full) were_full_.insert(one.banner.id);
  }
  std::ranges::sort(placed, std::greater(), &PlacedBanner::distance);
  return placed;
}

}  // namespace phalanx::viewer
