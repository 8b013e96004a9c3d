#pragma once

#include <memory>
#include <vector>

#include "bake/models/humanoid.h"
#include "bake/models/take.h"

namespace phalanx {

// Puts an actor's clips on a character with another skeleton. retarget.cc outlines how.
class Retargeter {
 public:
  // Each body must have passed FaultOfHumanoid. `standing` is the actor's nodes, in metres, as it
  // stands upright on flat feet.
  Retargeter(const Humanoid& actor, const std::vector<glm::dmat4>& standing,
             std::shared_ptr<const Rig> character, const Humanoid& character_body, ArmStyle arms);

  // The take, as a clip of the character's model. `actor` is the body in the take's own model.
  ModelClip Convert(const Take& take, const Humanoid& actor) const;

 private:
  using BodyPose = std::array<JointPose, body::kParts>;

  bool Maps(size_t part) const { return mapped_[part]; }
  void AimRestingLimbs();
  glm::dvec3 PlaceAnkle(const BodyPose& actor, size_t side) const;
  void ReachAnkle(const glm::dvec3& hip, const glm::dvec3& ankle, size_t side,
                  BodyPose& pose) const;
  BodyPose PoseBody(const BodyPose& actor) const;
  std::vector<Transform> PoseNodes(const BodyPose& pose, const RootMotion& root) const;

  std::shared_ptr<const Rig> rig_;
  Humanoid nodes_;
  std::array<bool, body::kParts> mapped_{};
  BodyPose standing_;                             // The actor's, facing ahead.
  BodyPose rest_;                                 // The character's.
  std::array<glm::dquat, body::kParts> matched_;  // The character's, in the actor's stance.
  double scale_;                                  // The character's legs over the actor's.
  ArmStyle arms_;
};

// The length of a body's legs, in the unit of its nodes' matrices.
double LegLength(const std::vector<glm::dmat4>& nodes, const Humanoid& humanoid);

// The way that a body's hips face, in radians to the left of ahead.
double HeadingOfBody(const std::vector<glm::dmat4>& nodes, const Humanoid& humanoid);

}  // namespace phalanx
