#include "bake/models/standard/puppet.h"

#include <algorithm>
#include <cmath>

namespace phalanx::standard {
namespace {

using glm::dquat;
using glm::dvec3;

struct JointPlan {
  std::string name;
  int parent;
  dvec3 rest;
};

const std::vector<JointPlan>& Skeleton() {
  static const std::vector<JointPlan> kPlan = [] {
    std::vector<JointPlan> plan = {{"root", -1, {0, 0, 0}},
                                   {"hips", kRoot, {0, 0, 0.95}},
                                   {"chest", kHips, {0, 0, 1.1}},
                                   {"head", kChest, {0, 0, 1.52}},
                                   {"cape", kChest, {-0.14, 0, 1.46}}};
    const auto limbs = [&](std::array<std::string, 3> names, int parent, dvec3 top, double bone) {
      for (const double side : {1, -1}) {
        for (int i = 0; i < 3; ++i) {
          plan.push_back({names[i] + (side > 0 ? "_l" : "_r"),
                          i == 0 ? parent : static_cast<int>(plan.size()) - 1,
                          {top.x, top.y * side, top.z - bone * i}});
        }
      }
    };
    limbs({"arm", "forearm", "hand"}, kChest, {0, 0.25, 1.43}, 0.3);
    limbs({"thigh", "shin", "foot"}, kHips, {0, 0.11, 0.94}, 0.43);
    plan.insert(plan.end(), {{"wing_l", kChest, {-0.1, 0.08, 1.38}},
                             {"wing_r", kChest, {-0.1, -0.08, 1.38}},
                             {"horse", kRoot, {0, 0, 1.1}},
                             {"horse_neck", kHorse, {0.55, 0, 1.2}},
                             {"horse_tail", kHorse, {-0.75, 0, 1.28}}});
    limbs({"fore_upper", "fore_lower", "fore_hoof"}, kHorse, {0.48, 0.17, 1.02}, 0.47);
    limbs({"hind_upper", "hind_lower", "hind_hoof"}, kHorse, {-0.52, 0.17, 1.02}, 0.47);
    return plan;
  }();
  return kPlan;
}

dquat Turn(dvec3 degrees) { return dquat(glm::radians(dvec3(degrees.x, -degrees.y, degrees.z))); }

// Solves each joint's transform relative to the root from a stance's controls.
class Solver {
 public:
  Solver(Build build, const Stance& s) {
    const dquat level(1, 0, 0, 0);
    joints_[kHorse] = {RestOf(kHorse) + s[kHorseShift], Turn(s[kHorseTurn])};
    Hinge(kHorseNeck, s[kNeckTurn]);
    Hinge(kHorseTail, s[kCapeTurn]);
    for (int leg = 0; leg < 4; ++leg) {
      const int top = kHorseLegs + 3 * leg;
      Limb(top, RestOf(top + 2) + s[kHooves + leg], {leg < 2 ? 1 : -1, 0, 0}, level);
    }

    const bool rides = build == Build::kRider;
    joints_[kHips] = {RestOf(kHips) + s[kShift], Turn(s[kHipsTurn])};
    if (rides) {
      joints_[kHips] = {Carry(kHorse, dvec3(0, 0, 1.52) + s[kShift] * 0.15),
                        joints_[kHorse].rotation * Turn(s[kHipsTurn] * 0.3)};
    }
    Hinge(kChest, s[kChestTurn]);
    Hinge(kHead, s[kHeadTurn]);
    Hinge(kCape, s[kCapeTurn]);
    Hinge(kWingL, s[kWingTurn]);
    Hinge(kWingR, s[kWingTurn] * dvec3(-1, 1, -1));
    const dquat hips = joints_[kHips].rotation;
    for (int i = 0; i < 2; ++i) {
      const double side = i == 0 ? 1 : -1;
      Limb(kArmL + 3 * i, Carry(kHips, s[kLeftHand + i]), {-1, 0.7 * side, -0.6},
           hips * Turn(s[kLeftAim + i]));
      Limb(kThighL + 3 * i, rides ? Carry(kHorse, {0.16, 0.38 * side, 0.86}) : s[kLeftFoot + i],
           {1, (rides ? 0.9 : 0.1) * side, 0.2},
           rides ? joints_[kHorse].rotation : Turn(s[kLeftFootTurn + i]));
    }
  }

  Transform Local(int joint) const {
    const Transform& parent = joints_[Skeleton()[joint].parent];
    const dquat back = glm::inverse(parent.rotation);
    return {back * (joints_[joint].translation - parent.translation),
            back * joints_[joint].rotation};
  }

 private:
  // Where a point of the rest pose goes if it moves with a joint.
  dvec3 Carry(int joint, dvec3 point) const {
    return joints_[joint].translation + joints_[joint].rotation * (point - RestOf(joint));
  }

  void Hinge(int joint, dvec3 turn) {
    const int parent = Skeleton()[joint].parent;
    joints_[joint] = {Carry(parent, RestOf(joint)), joints_[parent].rotation * Turn(turn)};
  }

  // Two-bone inverse kinematics: bones of equal length reach for `goal`, with `bend` as the pole
  // vector in the body's frame.
  void Limb(int top, dvec3 goal, dvec3 bend, dquat end) {
    const int body = Skeleton()[top].parent;
    const dvec3 start = Carry(body, RestOf(top));
    const double bone = RestOf(top).z - RestOf(top + 1).z;
    const dvec3 along = glm::normalize(goal - start);
    const double half = std::min(glm::distance(goal, start) / 2, bone * 0.999);
    const dvec3 hinge = glm::normalize(glm::cross(joints_[body].rotation * bend, along));
    const dvec3 middle =
        start + along * half + glm::cross(along, hinge) * std::sqrt(bone * bone - half * half);
    const dvec3 tip = start + along * (2 * half);
    const auto aim = [&, left = bend.x > 0 ? hinge : -hinge](dvec3 from, dvec3 to) {
      const dvec3 up = glm::normalize(from - to);
      return Transform{from, glm::quat_cast(glm::dmat3(glm::cross(left, up), left, up))};
    };
    joints_[top] = aim(start, middle);
    joints_[top + 1] = aim(middle, tip);
    joints_[top + 2] = {tip, end};
  }

  std::array<Transform, kJoints> joints_;
};

ModelClip Record(Build build, const Motion& motion, const std::vector<int>& nodes) {
  const int steps = static_cast<int>(std::lround(motion.seconds / kOneFrame));
  std::vector<ModelTrack> shifts(kJoints, {.path = ModelTrack::Path::kTranslation});
  std::vector<ModelTrack> turns(kJoints, {.path = ModelTrack::Path::kRotation});
  std::vector<float> times;
  for (int step = 0; step <= steps; ++step) {
    const double time = motion.seconds * step / steps;
    times.push_back(static_cast<float>(time));
    const Stance stance = motion.at(time);
    const Solver solver(build, stance);
    const dvec3 travel = stance[kTravel];
    for (int joint = 0; joint < kJoints; ++joint) {
      const Transform local =
          joint != kRoot ? solver.Local(joint)
                         : Transform{{travel.x, travel.y, 0}, dquat(dvec3(0, 0, travel.z))};
      const glm::vec3 p(local.translation);
      const glm::quat q(local.rotation);
      shifts[joint].values.insert(shifts[joint].values.end(), {p.x, p.y, p.z});
      turns[joint].values.insert(turns[joint].values.end(), {q.x, q.y, q.z, q.w});
    }
  }
  ModelClip clip{motion.name, motion.seconds};
  for (int joint = 0; joint < kJoints; ++joint) {
    if (!HasJoint(build, joint)) continue;
    clip.tracks.push_back(std::move(turns[joint]));
    if (Skeleton()[joint].parent <= kRoot) clip.tracks.push_back(std::move(shifts[joint]));
    for (auto track = clip.tracks.rbegin(); track != clip.tracks.rend() && track->times.empty();
         ++track) {
      track->node = nodes[joint];
      track->times = times;
    }
  }
  return clip;
}

}  // namespace

glm::dvec3 RestOf(int joint) { return Skeleton()[joint].rest; }

bool HasJoint(Build build, int joint) {
  return joint < kWingL || build == (joint < kHorse ? Build::kFlier : Build::kRider);
}

Model MakePuppet(Build build, double size, std::vector<ModelMesh> meshes,
                 const std::vector<Motion>& motions) {
  constexpr int kFirstJoint = 2;
  Model model{.nodes = {{"body"}, {.name = "armature", .rest = {.scale = dvec3(size)}}},
              .meshes = std::move(meshes),
              .skins = {{}}};
  std::vector<int> nodes(kJoints, -1);
  for (int joint = 0; joint < kJoints; ++joint) {
    if (!HasJoint(build, joint)) continue;
    const auto& [name, parent, rest] = Skeleton()[joint];
    nodes[joint] = static_cast<int>(model.nodes.size());
    model.nodes.push_back(
        {name, parent < 0 ? 1 : nodes[parent], true, {parent < 0 ? rest : rest - RestOf(parent)}});
    model.skins[0].joints.push_back(nodes[joint]);
    model.skins[0].inverse_binds.push_back(Transform{-rest}.ToMatrix());
  }
  for (ModelMesh& mesh : model.meshes) {
    mesh.skin = 0;
    for (ModelVertex& vertex : mesh.vertices) {
      for (uint16_t& joint : vertex.joints)
        joint = static_cast<uint16_t>(nodes[joint] - kFirstJoint);
    }
  }
  for (const Motion& motion : motions) model.clips.push_back(Record(build, motion, nodes));
  return model;
}

}  // namespace phalanx::standard
