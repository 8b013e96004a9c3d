#pragma once

#include <span>
#include <vector>

#include "client/server_clock.h"
#include "sim/animation/animation_sets.h"
#include "stream/stream_receiver.h"

namespace phalanx {

// What a stream leaves out of an agent's animation, because a client can make it up: the phase of
// its walk, which follows from its speed, and the blend into and out of each montage.
struct StreamGait {
  uint32_t alias = 0;
  uint16_t unit = 0;
  Locomotion locomotion;  // At the drawn time itself, so it has no rate.
  Transition transition;
};

class StreamGaits {
 public:
  // Gives one for each agent, in their order. They must be in the order of their aliases.
  std::span<const StreamGait> Update(const Pack& pack, const AnimationSets& sets,
                                     std::span<const SeenAgent> agents, int ticks_per_update,
                                     TickTime time);

 private:
  std::vector<StreamGait> gaits_;
  std::vector<StreamGait> earlier_;
  int64_t time_ = 0;  // In 65536ths of a tick.
};

}  // namespace phalanx
