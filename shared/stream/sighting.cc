#include "stream/sighting.h"

#include <algorithm>
#include <cstdlib>

namespace phalanx {
namespace {

int32_t Snap(Fixed value, int32_t step) {
  return NearestSteps(value.raw, step * TrackPoint::kRawPerUnit) * step;
}

bool Explains(const Track& track, Vec2 position, Precision precision, UpdateNumber now) {
  if (track.anchored != 0 && now - track.anchored > Track::kMaxAge) return false;
  const Fixed bound = precision == Precision::kFine ? kFineError : kCoarseError;
  return Within(track.At(now).Metres() - position, bound);
}

void Anchor(Track& track, Vec2 position, Vec2 step, Precision precision, UpdateNumber now) {
  const int32_t unit = VelocityStep(precision);
  const auto velocity = [unit](Fixed axis) {
    return std::clamp(Snap(axis, unit), -Track::kMaxVelocity, Track::kMaxVelocity);
  };
  track.anchor = {Snap(position.x, AnchorStep(precision)), Snap(position.y, AnchorStep(precision))};
  track.velocity = {velocity(step.x), velocity(step.y)};
  track.anchored = track.velocity == TrackPoint{} ? 0 : now;
}

}  // namespace

Track Follow(const Track& old, uint32_t alias, const Sighting& truth, Vec2 before,
             Precision precision, UpdateNumber now) {
  const bool known = old.alias == alias;
  Track track = old;
  track.alias = alias;
  track.team = truth.team;
  track.unit = truth.unit;
  track.health = truth.health;
  track.montage = truth.montage ? truth.montage : Montage{};
  track.altitude = static_cast<int16_t>(
      std::clamp<int32_t>(NearestSteps(truth.altitude.raw, Fixed::kOne / Track::kAltitudePerMetre),
                          INT16_MIN, INT16_MAX));
  if (!known || !Explains(old, truth.position, precision, now)) {
    Anchor(track, truth.position, truth.position - before, precision, now);
  }
  if (!known || std::abs(TurnBetween(old.Facing(), truth.yaw)) > kYawError) {
    constexpr int kSteps = 1 << Track::kYawBits;
    track.yaw = static_cast<uint8_t>(NearestSteps(truth.yaw.raw, Angle::kTurn / kSteps) % kSteps);
  }
  return track;
}

}  // namespace phalanx
