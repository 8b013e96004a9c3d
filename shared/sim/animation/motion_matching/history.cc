#include "sim/animation/motion_matching/history.h"

#include <algorithm>

namespace phalanx {

void PoseHistory::Record(const PoseSample& now, Tick tick, int32_t sample_ticks) {
  if (tick - sampled < sample_ticks) return;
  std::copy_backward(samples.begin(), samples.end() - 1, samples.end());
  samples[0] = now;
  sampled = tick;
}

Marker Trajectory::After(Fixed seconds) const {
  // It gains speed evenly until it has the velocity that it wants.
  const Ray change = Split(wanted_velocity - velocity);
  const Fixed gaining =
      change.length < acceleration * seconds ? change.length / acceleration : seconds;
  const Vec2 gained = change.direction * (acceleration * gaining);
  const auto steps = static_cast<int32_t>((turn_rate * seconds).raw / 360);
  return {WithZ(position + velocity * seconds + gained * (seconds - gaining / 2)),
          TurnTowards(yaw, wanted_yaw, steps)};
}

Marker AgentPoseSource::At(BoneNumber bone, Fixed seconds_from_now) const {
  if (seconds_from_now < 0_fx) {
    if (history_ != nullptr) return Recall(bone, -seconds_from_now);
    return {WithZ(trajectory_.position + trajectory_.velocity * seconds_from_now), trajectory_.yaw};
  }
  const Marker root = seconds_from_now == 0_fx
                          ? Marker{WithZ(trajectory_.position), trajectory_.yaw}
                          : trajectory_.After(seconds_from_now);
  if (bone == kRootBone || history_ == nullptr) return root;
  return root.Carry(runs_->BoneAt(now_.run, bone, now_.time + seconds_from_now));
}

// Past the oldest sample, the motion between the last two goes on for one more gap.
Marker AgentPoseSource::Recall(BoneNumber bone, Fixed seconds_ago) const {
  const auto marker_of = [&](const PoseSample& sample) {
    const Marker root{WithZ(sample.position), sample.yaw};
    return bone == kRootBone ? root : root.Carry(runs_->BoneAt(sample.run, bone, sample.time));
  };
  const auto& samples = history_->samples;
  if (seconds_ago < age_) return Lerp(marker_of(now_), marker_of(samples[0]), seconds_ago / age_);
  const Fixed place = Min((seconds_ago - age_) / spacing_, Fixed::FromInt(PoseHistory::kSamples));
  const int32_t newer = std::min(place.Whole(), PoseHistory::kSamples - 2);
  return Lerp(marker_of(samples[newer]), marker_of(samples[newer + 1]),
              place - Fixed::FromInt(newer));
}

}  // namespace phalanx
