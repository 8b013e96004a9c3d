#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "sim/animation/motion_matching/blend_stack.h"
#include "sim/animation/motion_matching/history.h"
#include "sim/core/pool.h"
#include "sim/core/setup.h"

namespace phalanx {

class ColumnList;
class Registry;
class State;

// A clip that the agent has jumped away from. The part just played cannot be chosen for a while.
struct RecentClip {
  Fixed time;
  Tick left;
  Ref<PoseRun> run;
  uint16_t played = 0;  // Ticks.

  void Describe(auto& f) const {
    f("time", time).Range(0_fx, 1000_fx);
    f("left", left);
    f("run", run);
    f("played", played);
  }
};

// All that motion matching keeps for one agent.
struct MatchedAgent {
  uint32_t agent = 0;
  Tick due;  // When it next searches, if the cap allows.
  Vec2 last_position;
  BlendStack stack;
  PoseHistory history;
  std::array<RecentClip, 2> left;  // Newest first.

  const PlayingClip& playing() const { return stack.clips[0]; }

  void Describe(auto& f) const {
    f("agent", agent);
    f("due", due);
    f("last_position", last_position).Range(0_fx, kMaxMapSize);
    f("", stack);
    f("", history);
    for (size_t i = 0; i < left.size(); ++i) f("left" + std::to_string(i), left[i]);
  }
};

struct Matching {
  Pool<MatchedAgent> pool;
  Pool<RootOffset> offsets;
  Pool<ShownHistory> shown;

  // Null for an agent whose unit has no matcher.
  const MatchedAgent* Find(uint32_t agent) const {
    const std::span<const MatchedAgent> own = pool.Of(agent);
    return own.empty() ? nullptr : own.data();
  }

  // From the agent's true place to where it is drawn, `fraction` of the way through the last tick.
  RootGap GapOf(uint32_t agent, Fixed fraction = 1_fx) const {
    const std::span<const RootOffset> own = offsets.Of(agent);
    return own.empty() ? RootGap{} : own[0].Between(fraction);
  }

  // Puts off the agent's next search, unless its clip runs out. False if it has no matcher.
  bool Suspend(uint32_t agent, Tick until);

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
  static void Register(Registry& registry);
};

// The searches of the last tick. They are not state.
struct PoseSearches {
  std::vector<uint64_t> queue;   // Rows of the pool, in the low halves.
  std::vector<uint32_t> chosen;  // For each, the pose to jump to, or none.
};

// Any agent's pose, whether its unit has a matcher or not. See SamplePose.
Pose PoseOf(const State& state, uint32_t agent, Fixed fraction, Detail detail);

extern const SystemFunction kStartMatching;
extern const SystemFunction kAdvanceClips;
extern const SystemFunction kSearchPoses;

}  // namespace phalanx
