#include "stream/agent_sample.h"

#include <algorithm>
#include <cstdlib>

namespace phalanx {
namespace {

// A glow that is this much brighter than the client's is a new hit.
constexpr int kGlowError = 64;

int32_t Snap(int32_t raw, int32_t step) {
  return NearestSteps(raw, step * TrackPoint::kRawPerUnit) * step;
}

bool Predicts(const TrackPredictor& predictor, const Track& track, Vec2 position,
              Precision precision, StreamMoment now) {
  if (track.is_moving() && now.update - track.anchored > Track::kMaxAge) return false;
  return Within(predictor.Locate(track, now).Metres() - position, ErrorBound(precision));
}

// Whether root motion that the track lacks has begun.
bool HasNewRootMotion(const Track& track, const AgentSample& truth) {
  return truth.root_motion && (truth.root_motion.def != track.root_motion.def ||
                               truth.root_motion.begun != track.root_motion.begun);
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

void UpdateYaw(Angle yaw, bool known, UpdateNumber now, Track& track) {
  if (known && std::abs(TurnBetween(track.Facing(), yaw)) <= kYawError) return;
  constexpr int kSteps = 1 << Track::kYawBits;
  const int nearest = NearestSteps(yaw.raw, Angle::kTurn / kSteps) % kSteps;
  if (known) {
    track.turned = now;
    track.spin = static_cast<int8_t>(YawBetween(track.yaw, nearest));
  }
  track.yaw = static_cast<uint8_t>(nearest);
}

PoseTrack PoseTrackOf(const PlayingClip& clip, Tick now) {
  if (!clip) return {};
  return {
      now, clip.run,
      static_cast<uint16_t>(NearestSteps(clip.time.raw, Fixed::kOne / PoseTrack::kStepsPerSecond)),
      static_cast<uint8_t>(NearestSteps(clip.rate, PlayingClip::kRateOne / PoseTrack::kRateOne))};
}

}  // namespace

TrackPoint ExpectedAnchor(const TrackPredictor& predictor, const Track& old, const Track& track,
                          Precision precision, StreamMoment now) {
  // New root motion starts from where the agent was predicted to be at that tick.
  if (track.root_motion && track.root_motion != old.root_motion) {
    const int64_t ticks = std::clamp<int64_t>(now.tick - track.root_motion.begun, 0, 255);
    const auto back = [&](int32_t speed) {
      return static_cast<int32_t>(speed * ticks / predictor.ticks_per_update());
    };
    return old.At(now.update) - TrackPoint{back(old.velocity.x), back(old.velocity.y)} +
           predictor.Offset(old.root_motion, track.root_motion.begun);
  }
  // Otherwise the agent has just exceeded the error bound, in the direction in which its velocity
  // changed.
  const TrackPoint was =
      old.At(track.is_moving() ? track.anchored : now.update) +
      (track.root_motion ? TrackPoint{} : predictor.Offset(old.root_motion, now.tick));
  const Ray change = Split((track.velocity - old.velocity).Metres());
  return was +
         TrackPoint::Of(change.direction * (ErrorBound(precision) * 0.8_fx + change.length / 2));
}

bool TrackHolds(const TrackPredictor& predictor, const Track& old, uint32_t alias,
                const AgentSample& truth, Precision precision, StreamMoment now) {
  if (old.alias != alias || old.health != truth.health || old.render != truth.render ||
      old.altitude != 0 || truth.altitude != Fixed{} ||
      std::abs(TurnBetween(old.Facing(), truth.yaw)) > kYawError ||
      predictor.HasMatcher(old.unit)) {
    return false;
  }
  if (truth.montage ? truth.montage != old.montage : bool{predictor.Playing(old, now.tick)})
    return false;
  if (truth.glow > kGlowError && truth.glow > predictor.Glow(now.update - old.struck) + kGlowError)
    return false;
  return !HasNewRootMotion(old, truth) && Predicts(predictor, old, truth.position, precision, now);
}

Track UpdateTrack(const TrackPredictor& predictor, const Track& old, uint32_t alias,
                  const AgentSample& truth, Vec2 before, Precision precision, StreamMoment now) {
  const bool known = old.alias == alias;
  const UpdateNumber long_ago = now.update - Track::kMemory;
  Track track = known ? old : Track{.alias = alias, .turned = long_ago, .struck = long_ago};
  track.team = truth.team;
  track.unit = truth.unit;
  track.health = truth.health;
  track.render = truth.render;
  track.altitude = static_cast<int16_t>(
      std::clamp<int32_t>(NearestSteps(truth.altitude.raw, Fixed::kOne / Track::kAltitudePerMetre),
                          INT16_MIN, INT16_MAX));
  const Montage montage = truth.montage ? truth.montage : Montage{};
  if (montage != track.montage && montage != predictor.Playing(track, now.tick))
    track.montage = montage;
  if (truth.glow > predictor.Glow(now.update - track.struck) + kGlowError) {
    // A track that is new may find a glow that is already fading.
    const auto error = [&](UpdateNumber age) { return std::abs(predictor.Glow(age) - truth.glow); };
    UpdateNumber age = 0;
    while (error(age + 1) < error(age)) ++age;
    track.struck = now.update - age;
  }
  UpdateYaw(truth.yaw, known, now.update, track);
  if (predictor.HasMatcher(track.unit) && !predictor.IsAccurate(track.pose, truth.clip, now.tick))
    track.pose = PoseTrackOf(truth.clip, now.tick);

  const bool new_root_motion = HasNewRootMotion(track, truth);
  if (known && !new_root_motion && Predicts(predictor, track, truth.position, precision, now))
    return track;
  if (new_root_motion || !truth.root_motion) track.root_motion = truth.root_motion;
  const bool root_moving = predictor.IsRunning(track.root_motion, now.tick);
  track.velocity = root_moving ? TrackPoint{} : ChooseVelocity(truth.position - before, precision);
  track.anchored = now.update;
  const Vec2 anchor = truth.position - predictor.Offset(track.root_motion, now.tick).Metres();
  const int32_t step = AnchorStep(precision);
  track.anchor = {Snap(anchor.x.raw, step), Snap(anchor.y.raw, step)};
  if (!known) return track;

  // The anchor that the client expects is the cheapest to send, and will do if it is near enough.
  const TrackPoint expected = ExpectedAnchor(predictor, old, track, precision, now);
  const TrackPoint cheapest = {NearestSteps(expected.x, step) * step,
                               NearestSteps(expected.y, step) * step};
  if (Within(cheapest.Metres() - anchor, ErrorBound(precision) * 0.7_fx)) track.anchor = cheapest;
  return track;
}

}  // namespace phalanx
