#include "sim/animation/motion_matching/root_offset.h"

#include <algorithm>

namespace phalanx {
namespace {

// A released gap halves in about this share of the recovery time.
constexpr Fixed kReleaseShare = 0.25_fx;

int32_t StepsOfDegrees(Fixed degrees) { return degrees.raw / 360; }

}  // namespace

void RootOffset::Follow(const RootRecovery& recovery, Vec2 last_position, const Marker& root,
                        const Marker& step) {
  last_gap = gap;
  const Marker drawn = gap.AddTo({WithZ(last_position), last_yaw}).Carry(step);
  last_yaw = root.heading;

  // Corrections go with the distance travelled, so that a figure that stands never slides.
  const Fixed travel = Split(step.position.xy()).length;
  const Ray away = Split((drawn.position - root.position).xy());
  gap.position =
      away.direction * Clamp(away.length - travel * recovery.slip, 0_fx, recovery.distance);
  const Angle steered =
      TurnTowards(drawn.heading, root.heading, StepsOfDegrees(travel * recovery.steering));
  const int32_t most = StepsOfDegrees(recovery.angle);
  gap.yaw = std::clamp(TurnBetween(root.heading, steered), -most, most);
}

void RootOffset::Release(const RootRecovery& recovery, TickRate rate, Angle yaw) {
  last_gap = gap;
  last_yaw = yaw;
  const Fixed share = 1_fx / (1_fx + recovery.time * kReleaseShare * rate.per_second);
  gap = gap.Closed(share, share);
}

}  // namespace phalanx
