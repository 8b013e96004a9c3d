#include "stream/sighting.h"

#include <algorithm>
#include <cstdlib>

namespace phalanx {
namespace {

// A glow that is this much brighter than the client's is a new hit.
constexpr int kGlowError = 64;

int32_t Snap(int32_t raw, int32_t step) {
  return NearestSteps(raw, step * TrackPoint::kRawPerUnit) * step;
}

bool Explains(const Playbook& playbook, const Track& track, Vec2 position, Precision precision,
              StreamMoment now) {
  if (track.is_moving() && now.update - track.anchored > Track::kMaxAge) return false;
  return Within(playbook.Locate(track, now).Metres() - position, ErrorBound(precision));
}

// A slow drift is mostly a crowd's jostling, which does not last: standing still predicts it
// better.
TrackPoint ChooseVelocity(Vec2 step, Precision precision) {
  if (Within(step, ErrorBound(precision) / 2)) return {};
  const int32_t unit = VelocityStep(precision);
  const int32_t most = Track::kMaxVelocity / unit * unit;
  return {std::clamp(Snap(step.x.raw, unit), -most, most),
          std::clamp(Snap(step.y.raw, unit), -most, most)};
}

void FollowYaw(Angle yaw, bool known, UpdateNumber now, Track& track) {
  if (known && std::abs(TurnBetween(track.Facing(), yaw)) <= kYawError) return;
  constexpr int kSteps = 1 << Track::kYawBits;
  const int nearest = NearestSteps(yaw.raw, Angle::kTurn / kSteps) % kSteps;
  if (known) {
    track.turned = now;
    track.spin = static_cast<int8_t>(YawBetween(track.yaw, nearest));
  }
  track.yaw = static_cast<uint8_t>(nearest);
}

Pace PaceOf(const PlayingClip& stride, Tick now) {
  if (!stride) return {};
  return {now, stride.run,
          static_cast<uint16_t>(NearestSteps(stride.time.raw, Fixed::kOne / Pace::kStepsPerSecond)),
          static_cast<uint8_t>(NearestSteps(stride.rate, PlayingClip::kRateOne / Pace::kRateOne))};
}

}  // namespace

TrackPoint ExpectedAnchor(const Playbook& playbook, const Track& old, const Track& track,
                          Precision precision, StreamMoment now) {
  // A ride that begins takes over from where the agent then was.
  if (track.ride && track.ride != old.ride) {
    const int64_t ticks = std::clamp<int64_t>(now.tick - track.ride.begun, 0, 255);
    const auto back = [&](int32_t speed) {
      return static_cast<int32_t>(speed * ticks / playbook.ticks_per_update());
    };
    return old.At(now.update) - TrackPoint{back(old.velocity.x), back(old.velocity.y)} +
           playbook.Offset(old.ride, track.ride.begun);
  }
  // Otherwise it has just left the bound, the way that its velocity has changed.
  const TrackPoint was = old.At(track.is_moving() ? track.anchored : now.update) +
                         (track.ride ? TrackPoint{} : playbook.Offset(old.ride, now.tick));
  const Ray change = Split((track.velocity - old.velocity).Metres());
  return was +
         TrackPoint::Of(change.direction * (ErrorBound(precision) * 0.8_fx + change.length / 2));
}

Track Follow(const Playbook& playbook, const Track& old, uint32_t alias, const Sighting& truth,
             Vec2 before, Precision precision, StreamMoment now) {
  const bool known = old.alias == alias;
  const UpdateNumber long_ago = now.update - Track::kMemory;
  Track track = known ? old : Track{.alias = alias, .turned = long_ago, .struck = long_ago};
  track.team = truth.team;
  track.unit = truth.unit;
  track.health = truth.health;
  track.looks = truth.looks;
  track.altitude = static_cast<int16_t>(
      std::clamp<int32_t>(NearestSteps(truth.altitude.raw, Fixed::kOne / Track::kAltitudePerMetre),
                          INT16_MIN, INT16_MAX));
  const Montage montage = truth.montage ? truth.montage : Montage{};
  if (montage != track.montage && montage != playbook.Playing(track, now.tick))
    track.montage = montage;
  if (truth.glow > playbook.Glow(now.update - track.struck) + kGlowError) {
    // A track that is new may find a glow that is already fading.
    const auto error = [&](UpdateNumber age) { return std::abs(playbook.Glow(age) - truth.glow); };
    UpdateNumber age = 0;
    while (error(age + 1) < error(age)) ++age;
    track.struck = now.update - age;
  }
  FollowYaw(truth.yaw, known, now.update, track);
  if (playbook.HasMatcher(track.unit) && !playbook.Keeps(track.pace, truth.stride, now.tick))
    track.pace = PaceOf(truth.stride, now.tick);

  const bool mounts =
      truth.ride && (truth.ride.def != track.ride.def || truth.ride.begun != track.ride.begun);
  if (known && !mounts && Explains(playbook, track, truth.position, precision, now)) return track;
  if (mounts || !truth.ride) track.ride = truth.ride;
  const bool riding = playbook.IsRunning(track.ride, now.tick);
  track.velocity = riding ? TrackPoint{} : ChooseVelocity(truth.position - before, precision);
  track.anchored = now.update;
  const Vec2 anchor = truth.position - playbook.Offset(track.ride, now.tick).Metres();
  const int32_t step = AnchorStep(precision);
  track.anchor = {Snap(anchor.x.raw, step), Snap(anchor.y.raw, step)};
  if (!known) return track;

  // The anchor that the client expects is the cheapest to send, and will do if it is near enough.
  const TrackPoint expected = ExpectedAnchor(playbook, old, track, precision, now);
  const TrackPoint cheapest = {NearestSteps(expected.x, step) * step,
                               NearestSteps(expected.y, step) * step};
  if (Within(cheapest.Metres() - anchor, ErrorBound(precision) * 0.7_fx)) track.anchor = cheapest;
  return track;
}

}  // namespace phalanx
