#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/motion_matching/pose_library.h"

namespace phalanx {

struct Agents;
struct Bodies;
struct Intents;
class TreeMemory;

// One agent's search on the last tick, if it made one. It is not state, and watching changes no
// result.
struct PoseTrace {
  struct Query {
    Ref<PoseDatabase> database;
    Features features;
    // For each channel, with the drawn root at the origin and facing east.
    std::vector<std::optional<FeatureMeter::Reading>> readings;
  };

  uint32_t watched = UINT32_MAX;  // An agent's row.
  std::vector<Query> queries;     // One for each database in use.
  std::vector<PoseRange> barred;
  uint32_t playing = PoseMatch::kNone;  // None if it could not play on.
  Fixed playing_bias;
  uint32_t chosen = PoseMatch::kNone;  // None if it did not jump.

  void BeginTick() { queries.clear(); }
};

// Decides what agents play next. It reads the state and changes nothing.
class PoseChooser {
 public:
  explicit PoseChooser(const State& state);

  // Whether an agent must search before its throttle allows, as it cannot play on.
  bool CannotWait(const MatchedAgent& matched) const;

  // The pose to jump to, or none to play on.
  uint32_t Choose(const MatchedAgent& matched, PoseTrace* trace) const;

 private:
  // A bit for each of a matcher's databases that is in use, and whether the playing pose is in one.
  struct InUse {
    uint32_t uses = 0;
    bool has_playing = false;
  };

  const Matcher& MatcherOf(uint32_t agent) const;
  InUse DatabasesFor(const MatchedAgent& matched) const;
  bool IsNearItsEnd(const PlayingClip& playing_clip) const;
  std::optional<uint32_t> TargetOf(uint32_t agent) const;
  Trajectory TrajectoryOf(uint32_t agent) const;
  AgentPoseSource PoseSourceOf(uint32_t agent, const MatchedAgent* matched) const;
  Features BuildQuery(const MatchedAgent& matched, Ref<PoseSchema> schema, Fixed permutation_time,
                      bool keeps_pose, PoseTrace::Query* trace = nullptr) const;
  PoseMatch PlayingMatch(const PlayingClip& playing, const Features& query) const;

  const Pack& pack_;
  const PoseLibrary& library_;
  const Agents& agents_;
  const Bodies& bodies_;
  const Intents& intents_;
  const TreeMemory& tree_memory_;
  const Matching& matching_;
  const AnimationSets& sets_;
  const Animations& animations_;
  Clock clock_;
  Simd simd_;
};

}  // namespace phalanx
