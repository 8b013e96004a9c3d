#include "sim/animation/motion_matching/history.h"

#include <algorithm>

namespace phalanx {
namespace {

using Past = AgentPoseSource::Past;

constexpr int32_t kPresent = -1;  // In place of a sample's index.

const PoseSample& SampleAt(const Past& past, int32_t index) {
  return index == kPresent ? past.now : past.history.samples[index];
}

// A bone from the root.
Marker BoneOfSample(const Past& past, int32_t index, BoneNumber bone) {
  if (past.shown != nullptr) {
    const ShownPose& pose = index == kPresent ? past.shown_now : past.shown->samples[index];
    if (const std::optional<Marker> shown = pose.Bone(past.runs, past.matcher, bone)) return *shown;
  }
  return past.runs.BoneAt(SampleAt(past, index).run, bone, SampleAt(past, index).time);
}

// The present is what shows, and the future is the playing clip's.
Marker ComingBone(const Past& past, BoneNumber bone, Fixed seconds_from_now) {
  if (seconds_from_now == 0_fx) return BoneOfSample(past, kPresent, bone);
  return past.runs.BoneAt(past.now.run, bone, past.now.time + seconds_from_now);
}

// Past the oldest sample, the motion between the last two goes on for one more gap.
Marker Recall(const Past& past, Fixed seconds_ago, const auto& marker_of) {
  if (seconds_ago < past.age)
    return Lerp(marker_of(kPresent), marker_of(0), seconds_ago / past.age);
  const Fixed place =
      Min((seconds_ago - past.age) / past.spacing, Fixed::FromInt(PoseHistory::kSamples));
  const int32_t newer = std::min(place.Whole(), PoseHistory::kSamples - 2);
  return Lerp(marker_of(newer), marker_of(newer + 1), place - Fixed::FromInt(newer));
}

}  // namespace

void ShownHistory::Record(const ShownPose& now) {
  std::copy_backward(samples.begin(), samples.end() - 1, samples.end());
  samples[0] = now;
}

bool PoseHistory::Record(const PoseSample& now, Tick tick, int32_t sample_ticks) {
  if (tick - sampled < sample_ticks) return false;
  std::copy_backward(samples.begin(), samples.end() - 1, samples.end());
  samples[0] = now;
  sampled = tick;
  return true;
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
    if (!past_) {
      return {WithZ(trajectory_.position + trajectory_.velocity * seconds_from_now),
              trajectory_.yaw};
    }
    return Recall(*past_, -seconds_from_now, [&](int32_t index) {
      const PoseSample& sample = SampleAt(*past_, index);
      const Marker root{WithZ(sample.position), sample.yaw};
      return bone == kRootBone ? root : root.Carry(BoneOfSample(*past_, index, bone));
    });
  }
  Marker root = seconds_from_now == 0_fx ? Marker{WithZ(trajectory_.position), trajectory_.yaw}
                                         : trajectory_.After(seconds_from_now);
  if (!past_) return root;
  // The trajectory starts at the drawn root and bends back to the true one, so the search favours
  // clips that close the gap.
  if (const RootRecovery& recovery = past_->matcher.recovery; recovery.is_on()) {
    const Fixed done = Min(seconds_from_now / recovery.time, 1_fx);
    root = past_->gap.Closed(done * recovery.translation_ratio, done * recovery.rotation_ratio)
               .AddTo(root);
  }
  return bone == kRootBone ? root : root.Carry(ComingBone(*past_, bone, seconds_from_now));
}

Fixed AgentPoseSource::CurveAt(BoneNumber curve, Fixed seconds_from_now) const {
  if (!past_) return {};
  if (seconds_from_now >= 0_fx) return ComingBone(*past_, curve, seconds_from_now).position.x;
  const auto value_of = [&](int32_t index) { return BoneOfSample(*past_, index, curve); };
  return Recall(*past_, -seconds_from_now, value_of).position.x;
}

}  // namespace phalanx
