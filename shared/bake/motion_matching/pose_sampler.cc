#include "bake/motion_matching/pose_sampler.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phalanx {
namespace {

Fixed MetresOf(double metres) {
  return Fixed::FromRaw(std::llround(std::clamp(metres, -4096.0, 4096.0) * Fixed::kOne));
}

Angle AngleOfRadians(double radians) {
  return Angle::FromRaw(std::llround(radians / (2 * std::numbers::pi) * Angle::kTurn));
}

// A bone's position and heading. The heading is the forward axis, rotated as the bone is from its
// rest pose.
Marker BoneMarker(const Take& take, const std::vector<JointPose>& joints, int node) {
  const JointPose& joint = joints[node];
  const glm::dquat rest = Transform::FromMatrix(take.rig().rest[node]).rotation;
  const glm::dvec3 ahead = joint.rotation * glm::inverse(rest) * glm::dvec3(1, 0, 0);
  return {{MetresOf(joint.position.x), MetresOf(-joint.position.y), MetresOf(joint.position.z)},
          AngleOfRadians(std::atan2(ahead.y, ahead.x))};
}

int16_t BoneSteps(Fixed metres) {
  const int64_t steps = std::llround(1.0 * metres.raw * PoseBone::kStepsPerMetre / Fixed::kOne);
  return static_cast<int16_t>(std::clamp<int64_t>(steps, -INT16_MAX, INT16_MAX));
}

}  // namespace

PoseRun SampleRun(const Take& take, double speed, std::span<const std::string> bones, Pack& pack) {
  const double seconds = std::max(take.seconds() / speed, 1.0 / kPosesPerSecond);
  const auto steps = static_cast<uint32_t>(std::lround(seconds * kPosesPerSecond));
  const PoseRun run{
      .seconds = MetresOf(seconds),
      .roots = {pack.pose_roots.rows(), steps + 1},
      .bones = {pack.pose_bones.rows(), (steps + 1) * static_cast<uint32_t>(bones.size())}};
  for (uint32_t step = 0; step <= steps; ++step) {
    const double time = take.seconds() * step / steps;
    const RootMotion root = take.MotionAt(time);
    pack.pose_roots.push_back(
        {{MetresOf(root.position.x), MetresOf(root.position.y)}, AngleOfRadians(root.yaw)});
    const std::vector<JointPose> joints = take.JointsAt(time);
    for (const std::string& bone : bones) {
      const auto [at, heading] = BoneMarker(take, joints, take.model().FindNode(bone));
      pack.pose_bones.push_back({{BoneSteps(at.x), BoneSteps(at.y), BoneSteps(at.z)}, heading});
    }
  }
  return run;
}

Marker PartnerPoseSource::At(BoneNumber bone, Fixed seconds_from_now) const {
  if (take_ == nullptr) return start_;
  const double time = speed_ * (now_ + seconds_from_now).raw / Fixed::kOne;
  const RootMotion motion = take_->MotionAt(time);
  const Marker root = start_.Carry({{MetresOf(motion.position.x), MetresOf(-motion.position.y), {}},
                                    AngleOfRadians(motion.yaw)});
  if (bone == kRootBone) return root;
  const int node = take_->model().FindNode(pack_.Read(pack_.bone_names[bone].bone));
  return root.Carry(BoneMarker(*take_, take_->JointsAt(time), node));
}

}  // namespace phalanx
