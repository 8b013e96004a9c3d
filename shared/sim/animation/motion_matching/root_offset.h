#pragma once

#include <cstdint>

#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// The gap from an agent's true place to the root that is drawn, in the world's axes.
struct RootGap {
  Vec2 position;
  int32_t yaw = 0;  // In an Angle's steps.

  Marker AddTo(const Marker& root) const {
    return {root.position + WithZ(position), root.heading + Angle::FromRaw(yaw)};
  }

  // What is left once a share of the distance and a share of the angle have been closed.
  RootGap Closed(Fixed translation, Fixed rotation) const {
    return {position * (1_fx - translation), (Fixed{yaw} * (1_fx - rotation)).raw};
  }

  void Describe(auto& f) const {
    f("position", position).Range(-4_fx, 4_fx);
    f("yaw", yaw).Range(-Angle::kTurn / 2, Angle::kTurn / 2);
  }
};

// Root recovery: the drawn root follows the clips' root motion, so that planted feet stay put, and
// may thus stand a bounded way off the agent's true place. Only agents whose matcher has a
// `recovery` hold one of these.
struct RootOffset {
  uint32_t agent = 0;
  RootGap gap;
  RootGap last_gap;  // A tick ago, so that a viewer can draw between ticks.
  Angle last_yaw;    // The agent's true facing then.
  uint16_t spare = 0;

  // The agent has gone from `last_position` to `root` in a tick, and its clips have moved by
  // `step`, in their own axes.
  void Follow(const RootRecovery& recovery, Vec2 last_position, const Marker& root,
              const Marker& step);

  // For a tick in which something other than the clips moves the agent: the gap fades away.
  void Release(const RootRecovery& recovery, TickRate rate, Angle yaw);

  RootGap Between(Fixed fraction) const {
    return {last_gap.position + (gap.position - last_gap.position) * fraction,
            Lerp(Fixed{last_gap.yaw}, Fixed{gap.yaw}, fraction).raw};
  }

  void Describe(auto& f) const {
    f("agent", agent);
    f("gap", gap);
    f("last_gap", last_gap);
    f("last_yaw", last_yaw);
    f("spare", spare).Range(0, 0);
  }
};

}  // namespace phalanx
