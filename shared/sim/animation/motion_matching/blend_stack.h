#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sim/animation/motion_matching/pose_runs.h"
#include "sim/animation/pose.h"
#include "sim/content/pack.h"

namespace phalanx {

// A clip of a pose database that is playing, or none.
struct PlayingClip {
  static constexpr int32_t kRateOne = 256;

  Fixed time;
  Tick chosen;  // When it began to blend in.
  Ref<PoseRun> run;
  uint16_t rate = kRateOne;  // For the coming tick, so a viewer can draw between ticks.

  explicit operator bool() const { return static_cast<bool>(run); }
  bool operator==(const PlayingClip&) const = default;

  // How far it plays in so many 65536ths of a tick.
  Fixed Passed(int64_t time_span, TickRate ticks) const {
    return Fixed::FromRaw(time_span * rate / (int64_t{kRateOne} * ticks.per_second));
  }

  void Describe(auto& f) const {
    f("time", time).Range(0_fx, 1000_fx);
    f("chosen", chosen);
    f("run", run);
    f("rate", rate).Range(0, 4 * kRateOne);
  }
};

// The clips that motion matching is crossfading. Each blends in over all those under it.
struct BlendStack {
  std::array<PlayingClip, kMaxBlends> clips;  // Newest first.

  // Puts a clip on top. If the stack is full, the clip with the least weight is dropped.
  void Push(const PlayingClip& playing_clip, const Matcher& matcher, TickRate rate);

  // How far the blended clips move the root in the tick that ends at `now`, in the root's own axes.
  // A crossfade would drag a planted foot from one clip's place for it to the other's, so for each
  // of the `contacts` that is on the ground the root moves in the foot's stead.
  Marker RootStep(const PoseRuns& runs, std::span<const ContactJoint> contacts, Tick now,
                  const Matcher& matcher, TickRate rate) const;

  // Drops the clips that have no weight left.
  void DropHidden(Tick now, const Matcher& matcher, TickRate rate);

  void Describe(auto& f) const {
    for (size_t i = 0; i < clips.size(); ++i) f("stride" + std::to_string(i), clips[i]);
  }
};

// SamplePose for a unit with a matcher: the blend stack takes the place of idle and move, under the
// transition. The unit must have a matcher, and the stack at least one clip.
Pose SampleMatchedPose(const Pack& pack, const AnimationSets& sets, Ref<Unit> unit,
                       const BlendStack& stack, const Transition& transition, Tick tick,
                       Fixed fraction, Detail detail);

}  // namespace phalanx
