#include "stream/shot_collector.h"

#include <algorithm>
#include <tuple>

#include "sim/content/pack.h"

namespace phalanx {

std::vector<Shot> ShotCollector::Collect(const WorldCapture& world, std::optional<uint8_t> team,
                                         int ticks) {
  const Tick now = world.tick;
  const Vec2 corner = world.pack.map[0].size() - Vec2{{1}, {1}};
  std::vector<Shot> shots;
  std::vector<uint64_t> sampled;
  for (const Projectile& projectile : world.projectiles) {
    const auto at = [&](Tick tick) {
      const Fixed seconds = Fixed::Ratio(tick - projectile.launched, world.pack.rate().per_second);
      return projectile.After(seconds, world.gravity);
    };
    const auto is_seen = [&](Tick tick) {
      if (!team || projectile.team == *team) return true;
      const Vec3 point = at(tick);
      return world.fog.Sees(*team, {Clamp(point.x, {1}, corner.x), Clamp(point.y, {1}, corner.y)});
    };
    const uint64_t key = uint64_t{projectile.launched.count} << 32 | projectile.by.id.raw;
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
  // Projectiles are in the order of their launches, and mostly of their authors within a tick.
  if (!std::ranges::is_sorted(sampled)) std::ranges::sort(sampled);
  sent_ = std::move(sampled);
  constexpr int32_t kStripMetres = 16;
  std::ranges::sort(shots, {}, [](const Shot& shot) {
    return std::tuple(shot.team, shot.def, shot.from.x.Whole() / kStripMetres, shot.from.y,
                      shot.from.x);
  });
  return shots;
}

}  // namespace phalanx
