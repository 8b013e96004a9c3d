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

// 1 while a joint is at rest on the ground, falling to 0 as it gains speed or height. Both limits
// go with the height of the character's highest joint, so that they suit any size.
double ContactAt(const Take& take, int node, double time) {
  constexpr double kSlowest = 0.2;  // In heights a second.
  constexpr double kLowest = 0.15;  // In heights.
  const double from = std::max(0.0, std::min(time - kOneFrame / 2, take.seconds() - kOneFrame));
  const auto on_stage = [&](double at) {
    const RootMotion root = take.MotionAt(at);
    return root.position +
           glm::angleAxis(root.yaw, glm::dvec3(0, 0, 1)) * take.JointsAt(at)[node].position;
  };
  double height = 1e-6;
  for (const JointPose& joint : take.JointsAt(time)) height = std::max(height, joint.position.z);
  const glm::dvec3 place = on_stage(from);
  const double speed = glm::distance(place, on_stage(from + kOneFrame)) / kOneFrame;
  return std::clamp(2 - std::max(speed / kSlowest, place.z / kLowest) / height, 0.0, 1.0);
}

// A clip that lacks the curve reads 0.
Fixed CurveOfClip(const Pack& pack, Ref<Clip> clip, const Take& take, Text name, double time) {
  for (const ClipCurve& curve : pack.clip_curves[pack.clips[clip].curves]) {
    if (pack.Read(curve.name) == pack.Read(name))
      return Evaluate(pack.curve_keys[curve.keys], MetresOf(time / take.seconds()), {});
  }
  const std::string_view joint = pack.Read(ContactJointOf(pack, name));
  const int node = joint.empty() ? -1 : take.model().FindNode(joint);
  return node < 0 ? 0_fx : MetresOf(ContactAt(take, node, time));
}

}  // namespace

Slice<PoseBone> SampleBones(const Take& take, Ref<Clip> clip, uint32_t steps, Slice<BoneName> names,
                            Pack& pack) {
  const Slice<PoseBone> bones{pack.pose_bones.rows(), (steps + 1) * names.count};
  for (uint32_t step = 0; step <= steps; ++step) {
    const double time = take.seconds() * step / steps;
    const std::vector<JointPose> joints = take.JointsAt(time);
    for (const BoneName& name : pack.bone_names[names]) {
      const auto [at, heading] =
          name.is_curve ? Marker{{CurveOfClip(pack, clip, take, name.bone, time), {}, {}}}
                        : BoneMarker(take, joints, take.model().FindNode(pack.Read(name.bone)));
      pack.pose_bones.push_back({{BoneSteps(at.x), BoneSteps(at.y), BoneSteps(at.z)}, heading});
    }
  }
  return bones;
}

PoseRun SampleRun(const Take& take, Ref<Clip> clip, double speed, Slice<BoneName> names,
                  Pack& pack) {
  const double seconds = std::max(take.seconds() / speed, 1.0 / kPosesPerSecond);
  const auto steps = static_cast<uint32_t>(std::lround(seconds * kPosesPerSecond));
  const PoseRun run{.clip = clip,
                    .seconds = MetresOf(seconds),
                    .roots = {pack.pose_roots.rows(), steps + 1},
                    .bones = SampleBones(take, clip, steps, names, pack)};
  for (uint32_t step = 0; step <= steps; ++step) {
    const RootMotion root = take.MotionAt(take.seconds() * step / steps);
    pack.pose_roots.push_back(
        {{MetresOf(root.position.x), MetresOf(root.position.y)}, AngleOfRadians(root.yaw)});
  }
  return run;
}

Fixed PartnerPoseSource::CurveAt(BoneNumber curve, Fixed seconds_from_now) const {
  return CurveOfClip(pack_, clip_, *take_, pack_.bone_names[curve].bone,
                     speed_ * (now_ + seconds_from_now).raw / Fixed::kOne);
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
