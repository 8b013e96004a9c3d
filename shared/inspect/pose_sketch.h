#pragma once

#include <optional>
#include <vector>

#include "sim/animation/motion_matching/pose_choice.h"

namespace phalanx {

// A search's query and the pose that it chose, as things to draw. Places are in metres from the
// agent's drawn root: X is ahead, Y to the left and Z up.
struct PoseSketch {
  // One channel: a point if it measures a position, and otherwise an arrow from that point.
  struct Mark {
    Measure measure;
    bool is_bone;
    Fixed at;  // The channel's time.
    Vec3 point;
    Vec3 arrow;  // In m/s, or a unit vector.
  };

  std::vector<Mark> query;
  std::vector<Mark> chosen;  // The playing pose, if the agent played on.
};

// Nothing unless PoseTrace's agent searched on the last tick.
std::optional<PoseSketch> SketchPoseSearch(const State& state);

}  // namespace phalanx
