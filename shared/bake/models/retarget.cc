// Retargeting: model-space rotation transfer, with two-bone inverse kinematics for the legs.
//
// 1. A capture's rest pose is often no pose at all, so the skeletons are compared in a frame where
//    the actor stands. The character's trunk and feet keep their rest pose there, and its limbs
//    swing to point as the actor's do.
// 2. In each frame, every part turns from that stance as the actor's has.
// 3. The paths of the hips and the ankles are the actor's, scaled by the ratio of the legs, and the
//    knees bend to fit. So a foot that the actor plants stays planted.

#include "bake/models/retarget.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace phalanx {
namespace {

using body::Part;

constexpr std::array kBothSides = {body::kLeft, body::kRight};
constexpr glm::dvec3 kBodyAhead(1, 0, 0);
constexpr glm::dvec3 kBodyLeft(0, 1, 0);
constexpr glm::dvec3 kBodyUp(0, 0, 1);

glm::dquat SwingBetween(const glm::dvec3& from, const glm::dvec3& to) {
  if (glm::length(from) < 1e-9 || glm::length(to) < 1e-9) return {1, 0, 0, 0};
  return {glm::normalize(from), glm::normalize(to)};
}

// The turn about the vertical that takes a character's left to lie along `left`.
glm::dquat FacingOf(const glm::dvec3& left) {
  return glm::angleAxis(std::atan2(-left.x, left.y), kBodyUp);
}

std::array<JointPose, body::kParts> BodyPoseOf(const std::vector<glm::dmat4>& nodes,
                                               const Humanoid& humanoid) {
  std::array<JointPose, body::kParts> pose;
  for (size_t part = 0; part < body::kParts; ++part) {
    if (humanoid[part] < 0) continue;
    const Transform transform = Transform::FromMatrix(nodes[humanoid[part]]);
    pose[part] = {transform.translation, transform.rotation};
  }
  return pose;
}

// From the right hip joint to the left.
glm::dvec3 HipLine(std::span<const JointPose> pose) {
  return pose[Part(body::kLeft, body::kThigh)].position -
         pose[Part(body::kRight, body::kThigh)].position;
}

// Between the hip joints, which skeletons agree on better than on where "the hips" are.
glm::dvec3 PelvisOf(std::span<const JointPose> pose) {
  return pose[Part(body::kRight, body::kThigh)].position + HipLine(pose) / 2.0;
}

// From a part to the next one down its limb.
glm::dvec3 BoneOfPart(std::span<const JointPose> pose, size_t part) {
  return pose[part + 1].position - pose[part].position;
}

}  // namespace

double LegLength(const std::vector<glm::dmat4>& nodes, const Humanoid& humanoid) {
  const auto pose = BodyPoseOf(nodes, humanoid);
  double length = 0;
  for (const size_t side : kBothSides) {
    length += glm::length(BoneOfPart(pose, Part(side, body::kThigh))) +
              glm::length(BoneOfPart(pose, Part(side, body::kShin)));
  }
  return length / 2;
}

double HeadingOfBody(const std::vector<glm::dmat4>& nodes, const Humanoid& humanoid) {
  const glm::dvec3 left = HipLine(BodyPoseOf(nodes, humanoid));
  return std::atan2(-left.x, left.y);
}

Retargeter::Retargeter(const Humanoid& actor, const std::vector<glm::dmat4>& standing,
                       std::shared_ptr<const Rig> character, const Humanoid& character_body,
                       ArmStyle arms)
    : rig_(std::move(character)),
      nodes_(character_body),
      standing_(BodyPoseOf(standing, actor)),
      rest_(BodyPoseOf(rig_->rest, nodes_)),
      scale_(LegLength(rig_->rest, nodes_) / LegLength(standing, actor)),
      arms_(arms) {
  const glm::dquat to_ahead = glm::inverse(FacingOf(HipLine(standing_)));
  for (size_t part = 0; part < body::kParts; ++part) {
    mapped_[part] = actor[part] >= 0 && nodes_[part] >= 0;
    standing_[part] = {to_ahead * standing_[part].position, to_ahead * standing_[part].rotation};
    matched_[part] = rest_[part].rotation;
  }
  AimRestingLimbs();
}

void Retargeter::AimRestingLimbs() {
  for (const size_t side : kBothSides) {
    for (const body::Limb top : {body::kUpperArm, body::kThigh}) {
      glm::dquat swing(1, 0, 0, 0);
      for (size_t part = Part(side, top); part < Part(side, top) + 2; ++part) {
        if (Maps(part) && Maps(part + 1))
          swing =
              SwingBetween(swing * BoneOfPart(rest_, part), BoneOfPart(standing_, part)) * swing;
        matched_[part] = swing * rest_[part].rotation;
      }
      // A hand follows its forearm, while a foot stays flat.
      const size_t hand = Part(side, body::kHand);
      if (top == body::kUpperArm) matched_[hand] = swing * rest_[hand].rotation;
    }
  }
}

glm::dvec3 Retargeter::PlaceAnkle(const BodyPose& actor, size_t side) const {
  const size_t foot = Part(side, body::kFoot);
  const glm::dquat turn = actor[foot].rotation * glm::inverse(standing_[foot].rotation);
  const glm::dquat facing = FacingOf(turn * kBodyLeft);
  // Wider hips widen the stance. That goes by the foot's own facing, which holds while it is
  // planted.
  const double wider = (glm::length(HipLine(rest_)) - scale_ * glm::length(HipLine(standing_))) / 2;
  glm::dvec3 ankle =
      scale_ * actor[foot].position + facing * kBodyLeft * (side == body::kLeft ? wider : -wider);
  ankle.z += rest_[foot].position.z - scale_ * standing_[foot].position.z;
  if (!Maps(foot + 1)) return ankle;
  // Once the heel is up, the foot rolls about its toes, and a longer foot lifts the ankle further.
  const glm::dvec3 longer = BoneOfPart(rest_, foot) - scale_ * BoneOfPart(standing_, foot);
  const glm::dvec3 roll = facing * longer - turn * longer;
  return ankle + roll * std::clamp(roll.z / (0.02 * glm::length(longer) + 1e-9), 0.0, 1.0);
}

void Retargeter::ReachAnkle(const glm::dvec3& hip, const glm::dvec3& ankle, size_t side,
                            BodyPose& pose) const {
  const size_t thigh = Part(side, body::kThigh);
  const size_t shin = Part(side, body::kShin);
  const auto from_rest = [&](size_t part) {
    return pose[part].rotation * glm::inverse(rest_[part].rotation);
  };
  const glm::dvec3 upper = from_rest(thigh) * BoneOfPart(rest_, thigh);
  const glm::dvec3 lower = from_rest(shin) * BoneOfPart(rest_, shin);
  const double upper_length = glm::length(upper);
  const double lower_length = glm::length(lower);
  const double reach = std::max(glm::distance(hip, ankle), 1e-6);
  const glm::dvec3 along = (ankle - hip) / reach;
  // The knee is a hinge about the thigh's own left, which is known even when the leg is straight.
  const glm::dvec3 hinge = pose[thigh].rotation * glm::inverse(matched_[thigh]) * kBodyLeft;
  const glm::dvec3 out = glm::normalize(glm::cross(along, hinge) + 1e-9 * kBodyAhead);
  const double cosine =
      std::clamp((upper_length * upper_length + reach * reach - lower_length * lower_length) /
                     (2 * upper_length * reach),
                 -1.0, 1.0);
  const glm::dvec3 knee = upper_length * (along * cosine + out * std::sqrt(1 - cosine * cosine));
  pose[thigh].rotation = SwingBetween(upper, knee) * pose[thigh].rotation;
  pose[shin].rotation = SwingBetween(lower, ankle - hip - knee) * pose[shin].rotation;
}

// Gives each part's rotation, and the position of the hips.
Retargeter::BodyPose Retargeter::PoseBody(const BodyPose& actor) const {
  const auto turn_of = [&](size_t part) {
    return actor[part].rotation * glm::inverse(standing_[part].rotation);
  };
  BodyPose pose;
  for (size_t part = 0; part < body::kParts; ++part)
    pose[part].rotation = turn_of(part) * matched_[part];

  glm::dvec3 pelvis = scale_ * PelvisOf(actor);
  pelvis.z += PelvisOf(rest_).z - scale_ * PelvisOf(standing_).z;
  const auto with_hips = [&](size_t part) {
    return pelvis + turn_of(body::kHips) * (rest_[part].position - PelvisOf(rest_));
  };
  pose[body::kHips].position = with_hips(body::kHips);
  const glm::dquat chest = turn_of(Maps(body::kChest) ? body::kChest : body::kHips);
  for (const size_t side : kBothSides) {
    ReachAnkle(with_hips(Part(side, body::kThigh)), PlaceAnkle(actor, side), side, pose);
    const glm::dquat spread = glm::angleAxis(
        glm::radians(side == body::kLeft ? arms_.spread : -arms_.spread), chest * kBodyAhead);
    for (const body::Limb limb : {body::kUpperArm, body::kForearm, body::kHand}) {
      const size_t part = Part(side, limb);
      pose[part].rotation = spread * glm::slerp(chest, turn_of(part), arms_.swing) * matched_[part];
    }
  }
  return pose;
}

// Each node within its parent. One that is no part of the body keeps its rest pose.
std::vector<Transform> Retargeter::PoseNodes(const BodyPose& pose, const RootMotion& root) const {
  const std::vector<ModelNode>& nodes = rig_->model->nodes;
  const glm::dmat4 travel =
      Transform{scale_ * root.position, glm::angleAxis(root.yaw, kBodyUp)}.ToMatrix();
  std::vector<Transform> local(nodes.size());
  std::vector<glm::dmat4> placed(nodes.size());
  for (int node = 0; node < std::ssize(nodes); ++node) {
    const glm::dmat4& parent = nodes[node].parent < 0 ? rig_->base : placed[nodes[node].parent];
    const auto within_parent = [&](const glm::dmat4& on_spot) {
      return Transform::FromMatrix(glm::inverse(parent) * travel * on_spot);
    };
    local[node] = nodes[node].rest;
    const auto part = static_cast<size_t>(std::ranges::find(nodes_, node) - nodes_.begin());
    if (part < body::kParts && Maps(part)) {
      const Transform own = within_parent(Transform{pose[part].position, pose[part].rotation,
                                                    Transform::FromMatrix(rig_->rest[node]).scale}
                                              .ToMatrix());
      local[node].rotation = own.rotation;
      if (part == body::kHips) local[node].translation = own.translation;
    } else if (node == rig_->root) {
      local[node] = within_parent(rig_->rest[node]);
    }
    placed[node] = parent * local[node].ToMatrix();
  }
  return local;
}

ModelClip Retargeter::Convert(const Take& take, const Humanoid& actor) const {
  ModelClip clip{take.clip().name, take.seconds()};
  std::vector<int> moved = {rig_->root};
  for (size_t part = 0; part < body::kParts; ++part) {
    if (Maps(part) && nodes_[part] != rig_->root) moved.push_back(nodes_[part]);
  }
  for (const int node : moved) {
    clip.tracks.push_back({node, ModelTrack::Path::kRotation});
    if (node == rig_->root || node == nodes_[body::kHips])
      clip.tracks.push_back({node, ModelTrack::Path::kTranslation});
  }
  const auto frames = static_cast<int>(std::ceil(take.seconds() / kOneFrame - 0.01));
  for (int frame = 0; frame <= frames; ++frame) {
    const double time = std::min(frame * kOneFrame, take.seconds());
    const std::vector<Transform> local =
        PoseNodes(PoseBody(BodyPoseOf(take.NodesAt(time).matrices, actor)), take.MotionAt(time));
    for (ModelTrack& track : clip.tracks) {
      const glm::quat q(local[track.node].rotation);
      const glm::vec3 p(local[track.node].translation);
      track.times.push_back(static_cast<float>(time));
      if (track.path == ModelTrack::Path::kRotation) {
        track.values.insert(track.values.end(), {q.x, q.y, q.z, q.w});
      } else {
        track.values.insert(track.values.end(), {p.x, p.y, p.z});
      }
    }
  }
  return clip;
}

}  // namespace phalanx
