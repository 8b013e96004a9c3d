#include "viewer/play/banner_tracker.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <utility>

#include "viewer/render/view.h"

namespace phalanx::viewer {
namespace {

constexpr float kEasingSeconds = 0.3F;
constexpr float kLongestGlide = 30;  // Metres. A banner that is further from its place jumps there.
constexpr Fixed kBearerReach = 12_fx;
constexpr size_t kMostCandidates = 2000;

}  // namespace

void BannerTracker::ChooseBearer(const SquadBanner& banner, std::span<const SeenAgent> agents,
                                 Track& track) {
  track.reported = track.target = banner.centre;
  track.bearer = 0;
  int64_t least = Square(kBearerReach);
  for (size_t i = 0; i < agents.size(); i += agents.size() / kMostCandidates + 1) {
    const SeenAgent& agent = agents[i];
    if (agent.unit != banner.unit || agent.team != banner.status.team || agent.health == 0_fx)
      continue;
    const Vec2 offset = banner.centre - agent.position;
    if (LengthSquared(offset) >= least) continue;
    least = LengthSquared(offset);
    track.bearer = agent.alias;
    track.from_bearer = offset;
  }
}

std::vector<TrackedBanner> BannerTracker::Update(std::span<const SquadBanner> banners,
                                                 std::span<const SeenAgent> agents, float seconds) {
  const float share = seconds > 0 ? 1 - std::exp(-seconds / kEasingSeconds) : 1;
  const std::unordered_map<uint32_t, Track> known = std::exchange(tracks_, {});
  std::vector<TrackedBanner> tracked;
  tracked.reserve(banners.size());
  for (const SquadBanner& banner : banners) {
    const auto found = known.find(banner.id);
    const bool is_new = found == known.end();
    Track track = is_new ? Track{} : found->second;
    if (is_new || track.reported != banner.centre) ChooseBearer(banner, agents, track);
    const auto bearer = std::ranges::lower_bound(agents, track.bearer, {}, &SeenAgent::alias);
    if (bearer != agents.end() && bearer->alias == track.bearer && bearer->health > 0_fx)
      track.target = bearer->position + track.from_bearer;

    const glm::vec2 target = ToGlm(track.target);
    const float step = is_new || glm::distance(track.position, target) > kLongestGlide ? 1 : share;
    track.position = glm::mix(track.position, target, step);
    track.ahead = glm::mix(track.ahead, ToGlm(Direction(banner.status.facing)), step);
    tracks_.emplace(banner.id, track);
    tracked.push_back({banner, track.position, track.ahead});
  }
  return tracked;
}

}  // namespace phalanx::viewer
