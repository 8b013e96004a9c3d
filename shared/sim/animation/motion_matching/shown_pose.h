#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sim/animation/motion_matching/pose_runs.h"
#include "sim/animation/pose.h"

namespace phalanx {

// A Pose as the history keeps it: all that was blended on screen, montages included. Its bones are
// looked up only when a query asks for them.
struct ShownPose {
  std::array<Ref<Clip>, 3> clips;
  std::array<uint16_t, 3> phases{};  // How far through each clip, in 65536ths.
  std::array<uint8_t, 2> weights{};  // As in Pose.

  static ShownPose Of(const Pack& pack, const Pose& pose);

  // A bone from the root. A clip that has no bones gives its weight to the others; nothing if no
  // clip has any.
  std::optional<Marker> Bone(const PoseRuns& runs, const Matcher& matcher, BoneNumber bone) const;

  void Describe(auto& f) const {
    f("clips", clips);
    f("phases", phases);
    f("weights", weights);
  }
};

}  // namespace phalanx
