#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "bake/models/rig.h"

namespace phalanx {

// The parts of a body that retargeting knows, numbered as the trunk's and then each side's.
namespace body {

enum Trunk : uint8_t { kHips, kSpine, kChest, kNeck, kHead, kTrunkParts };
enum Limb : uint8_t { kUpperArm, kForearm, kHand, kThigh, kShin, kFoot, kToes, kLimbParts };

inline constexpr size_t kParts = size_t{kTrunkParts} + 2 * size_t{kLimbParts};
inline constexpr size_t kLeft = 0;
inline constexpr size_t kRight = 1;

constexpr size_t Part(size_t side, Limb limb) { return kTrunkParts + side * kLimbParts + limb; }

inline constexpr std::array<std::string_view, kParts> kNames = {
    "hips",           "spine",        "chest",           "neck",          "head",
    "left_upper_arm", "left_forearm", "left_hand",       "left_thigh",    "left_shin",
    "left_foot",      "left_toes",    "right_upper_arm", "right_forearm", "right_hand",
    "right_thigh",    "right_shin",   "right_foot",      "right_toes"};

// The hips and the legs carry a body, so retargeting cannot do without them.
constexpr bool IsRequired(size_t part) {
  if (part < kTrunkParts) return part == kHips;
  const size_t limb = (part - kTrunkParts) % kLimbParts;
  return limb >= kThigh && limb <= kFoot;
}

}  // namespace body

// The node of each part of the body, or -1.
using Humanoid = std::array<int, body::kParts>;

// Knows the names of Mixamo, MotionBuilder, Unreal, Rigify, Biped, VRM and the CMU captures.
Humanoid GuessHumanoid(const Model& model);

// Why the nodes do not make a body, as "has no left_foot". Empty if they do.
std::string FaultOfHumanoid(const Model& model, const Humanoid& humanoid);

bool IsDescendant(const Model& model, int node, int ancestor);

// The moment of a capture at which the actor stands most nearly to attention.
struct StandingMoment {
  double seconds = 0;
  double fault = 0;  // 0 for straight, upright legs that stand still.
};
StandingMoment FindStandingMoment(const Model& capture, const Humanoid& humanoid);

// How a character's arms differ from the actor's.
struct ArmStyle {
  double spread = 0;  // Degrees by which they are held further out.
  double swing = 1;   // The share of the actor's arm movement that they make.
};

// Hands must clear the hips, and a weapon that is swung like an empty hand goes through the head.
ArmStyle GuessArmStyle(const Rig& rig, const Humanoid& humanoid);

}  // namespace phalanx
