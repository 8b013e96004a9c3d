#pragma once

#include <array>
#include <cstdint>
#include <string>

#include "sim/animation/pose.h"
#include "sim/content/pack.h"

namespace phalanx {

// A run that is playing, or none.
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

// Each stride blends in over all those under it.
struct BlendStack {
  std::array<PlayingClip, kMaxBlends> strides;  // Newest first.

  // Puts a stride on top. If that makes too many, the one that shows least goes.
  void Push(const PlayingClip& stride, const Matcher& matcher, TickRate rate);

  // Drops the strides that no longer show.
  void Settle(Tick now, const Matcher& matcher, TickRate rate);

  void Describe(auto& f) const {
    for (size_t i = 0; i < strides.size(); ++i) f("stride" + std::to_string(i), strides[i]);
  }
};

// What SamplePose gives for a unit with a matcher: the stack, in place of idle and move, under the
// transition. The unit must have a matcher, and the stack a stride.
Pose SampleMatchedPose(const Pack& pack, const AnimationSets& sets, Ref<Unit> unit,
                       const BlendStack& stack, const Transition& transition, Tick tick,
                       Fixed fraction, Detail detail);

}  // namespace phalanx
