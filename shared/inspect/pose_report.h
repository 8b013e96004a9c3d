#pragma once

#include <string>
#include <vector>

#include "sim/animation/motion_matching/pose_choice.h"

namespace phalanx {

// Why a search ended as it did, for people. A cost of 1 is one deviation in every channel.
struct PoseReport {
  struct Channel {
    std::string label;  // "foot_l velocity", "position at 0.5 s"
    Vec3 query;
    uint32_t features;
  };

  struct Candidate {
    Ref<PoseRun> run;
    Fixed time;
    bool playing = false;
    bool chosen = false;
    Fixed cost;
    Fixed bias;  // The part of the cost that no channel has.
    std::vector<Fixed> channel_costs;
  };

  Ref<PoseDatabase> database;
  std::vector<Channel> channels;
  std::vector<Candidate> candidates;  // The playing pose, if it could play on here; then the best.
};

// One for each database that PoseTrace's agent searched on the last tick.
std::vector<PoseReport> ReportPoseSearch(const State& state, size_t best);

}  // namespace phalanx
