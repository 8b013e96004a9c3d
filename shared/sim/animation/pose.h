#pragma once

#include <array>
#include <cstdint>

#include "sim/animation/animation_sets.h"

namespace phalanx {

enum class Detail : uint8_t { kFar = 1, kMiddle = 2, kNear = 3 };

struct PoseSlot {
  Ref<Clip> clip;  // None where the category is empty: draw the rest pose.
  Fixed play_rate;
  Fixed frame;
  int32_t start_frame = 0;
  Fixed end_frame;
  bool loop = false;
};

// What a shader needs. It draws mix(mix(slots[0], slots[1], weights[0]), slots[2], weights[1]),
// with weights out of 255. A level of detail uses as many slots as its number.
struct Pose {
  std::array<PoseSlot, 3> slots;
  std::array<uint8_t, 2> weights{};
};

constexpr uint8_t WeightByte(Fixed weight) {
  return static_cast<uint8_t>((weight * 255 + 0.5_fx).Whole());
}

// The two clips under any montage.
struct BaseBlend {
  PoseSlot first;
  PoseSlot second;
  Fixed blend;        // The weight of the second.
  bool second_leads;  // Which stands for both where there is room for only one.
};

// Lays a transition over a base.
Pose Compose(const AnimationSets& sets, Ref<Unit> unit, const BaseBlend& base,
             const Transition& transition, Tick tick, Fixed fraction, Detail detail);

// The pose `fraction` of the way from `tick` to the next one. At a fraction of 1 it is the pose
// that the next tick's state gives at 0, so each level is continuous; and all levels give a clip
// the same frame, so an agent can change level at any time.
Pose SamplePose(const AnimationSets& sets, Ref<Unit> unit, const Locomotion& locomotion,
                const Transition& transition, Tick tick, Fixed fraction, Detail detail);

}  // namespace phalanx
