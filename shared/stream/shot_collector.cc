#include "stream/shot_collector.h"

#include <algorithm>
#include <tuple>

#include "sim/agents/bodies.h"
#include "sim/combat/projectiles.h"
#include "sim/content/pack.h"
#include "sim/vision/vision.h"

namespace phalanx {

std::vector<Shot> ShotCollector::Collect(const State& state, std::optional<uint8_t> team,
                                         int ticks) {
  const Tick now = state.clock().now;
  const Terrain& terrain = state.Get<Terrain>();
  std::vector<Shot> shots;
  std::vector<uint64_t> sampled;
  for (const Projectile& projectile : state.Get<Projectiles>().in_flight) {
    const auto at = [&](Tick tick) {
      const Fixed seconds =
          Fixed::Ratio(tick - projectile.launched, state.pack().rate().per_second);
      return projectile.After(seconds, state.rules().gravity);
    };
    const auto is_seen = [&](Tick tick) {
      return !team || projectile.team == *team ||
             state.Get<Vision>().Sees(*team, terrain.Confine(at(tick).xy()));
    };
    const uint64_t key = uint64_t{projectile.by.id.raw} << 32 | projectile.launched.count;
    if (std::ranges::binary_search(sent_, key)) {
      sampled.push_back(key);
    } else if (is_seen(now) && projectile.lands > now) {
      sampled.push_back(key);
      // A projectile that flies out of the fog must not reveal where it was launched.
      const bool from_launch = now - projectile.launched <= ticks && is_seen(projectile.launched);
      const Tick start = from_launch ? projectile.launched : now;
      shots.push_back({start, static_cast<uint32_t>(projectile.lands - start), at(start),
                       at(projectile.lands), projectile.def.index, projectile.team});
    }
  }
  std::ranges::sort(sampled);
  sent_ = std::move(sampled);
  constexpr int32_t kStripMetres = 16;
  std::ranges::sort(shots, {}, [](const Shot& shot) {
    return std::tuple(shot.team, shot.def, shot.from.x.Whole() / kStripMetres, shot.from.y,
                      shot.from.x);
  });
  return shots;
}

}  // namespace phalanx
