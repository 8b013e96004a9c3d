#include "bake/models/humanoid.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

// A joint's name in lower case, with no separators and without its rig's prefix.
std::string BareJointName(std::string_view name) {
  std::string bare;
  for (const char c : name.substr(name.rfind(':') + 1)) {
    if (absl::ascii_isalnum(c)) bare += absl::ascii_tolower(c);
  }
  for (const std::string_view prefix : {"mixamorig", "def", "ccbase", "jbipc", "jbip", "bip"}) {
    if (!bare.starts_with(prefix)) continue;
    bare.erase(0, bare.find_first_not_of("0123456789", prefix.size()));
    break;
  }
  return bare;
}

// The joint that has the earliest of the names, with one of the side's marks before or after it.
int FindBodyJoint(const std::vector<std::string>& joints, std::string_view names,
                  std::string_view marks) {
  for (const std::string_view name : Split(names, ',')) {
    for (const std::string_view mark : Split(marks, ',')) {
      const std::array spellings = {std::string(mark).append(name), std::string(name).append(mark)};
      const auto found = std::ranges::find_first_of(joints, spellings);
      if (found != joints.end()) return static_cast<int>(found - joints.begin());
    }
  }
  return -1;
}

// Rigs number their spines in too many ways, so the chest is found as the joint that carries both
// arms, and the spine as the joint half way down from there.
void GuessBackbone(const Model& model, Humanoid& parts) {
  const int right_arm = parts[body::Part(body::kRight, body::kUpperArm)];
  int chest = parts[body::Part(body::kLeft, body::kUpperArm)];
  while (chest >= 0 && (!IsDescendant(model, right_arm, chest) || chest == parts[body::kNeck]))
    chest = model.nodes[chest].parent;
  if (!IsDescendant(model, chest, parts[body::kHips])) return;
  parts[body::kChest] = chest;
  std::vector<int> between;
  for (int node = model.nodes[chest].parent; node != parts[body::kHips];
       node = model.nodes[node].parent)
    between.push_back(node);
  if (!between.empty()) parts[body::kSpine] = between[(between.size() - 1) / 2];
}

}  // namespace

bool IsDescendant(const Model& model, int node, int ancestor) {
  while (node >= 0 && ancestor >= 0) {
    node = model.nodes[node].parent;
    if (node == ancestor) return true;
  }
  return false;
}

Humanoid GuessHumanoid(const Model& model) {
  // The most telling name is first: a "leg" is a shin only where nothing is called a shin.
  static constexpr std::array<std::string_view, body::kLimbParts> kLimbNames = {
      "upperarm,uparm,humerus,arm,shldr,shoulder",
      "forearm,lowerarm,lowarm,radius,elbow",
      "hand,wrist",
      "upperleg,upleg,thigh,femur,hip",
      "lowerleg,lowleg,shin,calf,tibia,knee,leg",
      "foot,ankle",
      "toebase,toes,toe,toe0,ball"};
  std::vector<std::string> joints;
  joints.reserve(model.nodes.size());
  for (const ModelNode& node : model.nodes)
    joints.push_back(node.is_joint ? BareJointName(node.name) : "");
  Humanoid parts;
  parts.fill(-1);
  parts[body::kHips] = FindBodyJoint(joints, "hips,hip,pelvis,root", "");
  parts[body::kNeck] = FindBodyJoint(joints, "neck,neck01,neck1,lowerneck", "");
  parts[body::kHead] = FindBodyJoint(joints, "head", "");
  for (const size_t side : {body::kLeft, body::kRight}) {
    for (size_t limb = 0; limb < body::kLimbParts; ++limb) {
      parts[body::Part(side, static_cast<body::Limb>(limb))] =
          FindBodyJoint(joints, kLimbNames[limb], side == body::kLeft ? "left,l" : "right,r");
    }
  }
  GuessBackbone(model, parts);
  return parts;
}

std::string FaultOfHumanoid(const Model& model, const Humanoid& humanoid) {
  for (size_t part = 0; part < body::kParts; ++part) {
    if (humanoid[part] < 0 && body::IsRequired(part))
      return fmt::format("has no {}", body::kNames[part]);
  }
  for (size_t part = 1; part < body::kParts; ++part) {
    const bool starts_limb =
        part >= body::kTrunkParts && (part == body::Part(body::kLeft, body::kUpperArm) ||
                                      part == body::Part(body::kRight, body::kUpperArm) ||
                                      part == body::Part(body::kLeft, body::kThigh) ||
                                      part == body::Part(body::kRight, body::kThigh));
    const size_t above = starts_limb || humanoid[part - 1] < 0 ? size_t{body::kHips} : part - 1;
    if (humanoid[part] < 0 || IsDescendant(model, humanoid[part], humanoid[above])) continue;
    return fmt::format("has {} for its {}, which does not hang from its {}, {}",
                       Quote(model.nodes[humanoid[part]].name), body::kNames[part],
                       body::kNames[above], Quote(model.nodes[humanoid[above]].name));
  }
  return "";
}

StandingMoment FindStandingMoment(const Model& capture, const Humanoid& humanoid) {
  constexpr double kStep = 0.1;  // Seconds.
  const ModelClip& clip = capture.clips[0];
  StandingMoment best{.fault = INFINITY};
  const auto nodes_at = [&](double time) {
    return capture.Compose(capture.Sample(clip, time).transforms, glm::dmat4(1));
  };
  for (int step = 0; step == 0 || (step + 1) * kStep < clip.seconds; ++step) {
    const std::vector<glm::dmat4> now = nodes_at(step * kStep);
    const std::vector<glm::dmat4> next = nodes_at((step + 1) * kStep);
    double fault = 0;
    for (const size_t side : {body::kLeft, body::kRight}) {
      const auto node = [&](body::Limb limb) { return humanoid[body::Part(side, limb)]; };
      const glm::dvec4 hip = now[node(body::kThigh)][3];
      const glm::dvec4 knee = now[node(body::kShin)][3];
      const glm::dvec4 foot = now[node(body::kFoot)][3];
      const double leg = glm::distance(hip, knee) + glm::distance(knee, foot);
      const double move = glm::distance(foot, next[node(body::kFoot)][3]);
      fault += (leg - (hip.z - foot.z) + move) / std::max(leg, 1e-9);
    }
    if (fault < best.fault) best = {step * kStep, fault};
  }
  return best;
}

ArmStyle GuessArmStyle(const Rig& rig, const Humanoid& humanoid) {
  // A hanging hand clears a body at about this many times the hip joint's distance from the middle.
  constexpr double kClearance = 2.7;
  constexpr double kArmedSwing = 0.4;
  constexpr double kActorsOwn = 5;  // Degrees.
  const auto span = [&](size_t from, size_t to) {
    if (humanoid[from] < 0 || humanoid[to] < 0) return 0.0;
    return glm::distance(rig.rest[humanoid[from]][3], rig.rest[humanoid[to]][3]);
  };
  const auto width = [&](body::Limb limb) {
    return span(body::Part(body::kLeft, limb), body::Part(body::kRight, limb));
  };
  const double arm =
      span(body::Part(body::kLeft, body::kUpperArm), body::Part(body::kLeft, body::kHand));
  if (arm == 0) return {};
  const double out = (kClearance * width(body::kThigh) - width(body::kUpperArm)) / 2;
  const bool is_armed = std::ranges::any_of(rig.model->meshes, [&](const ModelMesh& mesh) {
    return IsDescendant(*rig.model, mesh.node, humanoid[body::Part(body::kLeft, body::kHand)]) ||
           IsDescendant(*rig.model, mesh.node, humanoid[body::Part(body::kRight, body::kHand)]);
  });
  return {std::max(0.0, std::round(glm::degrees(std::atan2(out, arm)) * 1.5 - kActorsOwn)),
          is_armed ? kArmedSwing : 1};
}

}  // namespace phalanx
