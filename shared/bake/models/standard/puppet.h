#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "bake/models/model.h"

// The skeleton of the standard characters, posed as an animator would: by where the hands and feet
// are. Lengths are metres for a figure 1.8 m tall; X is ahead, Y left and Z up.

namespace phalanx::standard {

// Each limb is three joints in a row, and each right follows its left.
enum Joint : uint8_t {
  kRoot,
  kHips,
  kChest,
  kHead,
  kCape,
  kArmL,
  kArmR = kArmL + 3,
  kThighL = kArmR + 3,
  kThighR = kThighL + 3,
  kWingL = kThighR + 3,
  kWingR,
  kHorse,
  kHorseNeck,
  kHorseTail,
  kHorseLegs,  // Front left, front right, hind left, hind right.
  kJoints = kHorseLegs + 12,
};
constexpr int kHandL = kArmL + 2;
constexpr int kHandR = kArmR + 2;

glm::dvec3 RestOf(int joint);

// A turn is degrees: roll to the right, nose up, and yaw to the left.
enum Control : uint8_t {
  kTravel,  // Of the root: ahead, left, and yaw in radians.
  kShift,   // Of the hips from rest.
  kHipsTurn,
  kChestTurn,
  kHeadTurn,
  kCapeTurn,
  kLeftHand,  // The hands move with the hips.
  kRightHand,
  kLeftAim,
  kRightAim,
  kLeftFoot,  // The feet do not.
  kRightFoot,
  kLeftFootTurn,
  kRightFootTurn,
  kWingTurn,
  kHorseShift,
  kHorseTurn,
  kNeckTurn,
  kHooves,  // Four shifts from rest.
  kControls = kHooves + 4,
};

using Stance = std::array<glm::dvec3, kControls>;

enum class Build : uint8_t { kWalker, kRider, kFlier };

// Whether a figure of that build has the joint.
bool HasJoint(Build build, int joint);

struct Motion {
  std::string name;
  double seconds = 0;
  std::function<Stance(double)> at;
};

// The joints, their skin and the clips, with `meshes` bound to them. `size` scales it all.
Model MakePuppet(Build build, double size, std::vector<ModelMesh> meshes,
                 const std::vector<Motion>& motions);

}  // namespace phalanx::standard
