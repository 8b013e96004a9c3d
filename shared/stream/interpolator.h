#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "stream/stream_receiver.h"

namespace phalanx {

// Gives a stream's agents at any time between its updates, for drawing.
class Interpolator {
 public:
  // `fraction` of the way from `tick` to the next, by rising alias. Past the newest update, agents
  // keep going for a moment and then wait. The result lasts until the next call.
  const std::vector<SeenAgent>& At(StreamReceiver& stream, Tick tick, Fixed fraction);

  // What motion matching plays for an agent of the last call, at that call's tick: for
  // SampleMatchedPose. It has no stride if the agent's unit has no matcher.
  BlendStack StackOf(const Playbook& playbook, uint32_t alias) const;

 private:
  using Paces = std::array<Pace, kMaxBlends>;  // Newest first.

  void RememberPaces();

  Tick tick_;
  std::unordered_map<uint32_t, Paces> paces_;  // By alias.
  // The agents at the updates on both sides of the time.
  UpdateNumber update_ = 0;
  uint64_t packets_read_ = 0;
  std::vector<SeenAgent> before_;
  std::vector<SeenAgent> after_;
  std::vector<SeenAgent> blended_;
};

}  // namespace phalanx
