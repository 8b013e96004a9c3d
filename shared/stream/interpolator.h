#pragma once

#include <cstdint>
#include <vector>

#include "stream/stream_receiver.h"

namespace phalanx {

// Gives a stream's agents at any time between its updates, for drawing.
class Interpolator {
 public:
  // `fraction` of the way from `tick` to the next, by rising alias. Past the newest update, agents
  // keep going for a moment and then wait. The result lasts until the next call.
  const std::vector<SeenAgent>& At(StreamReceiver& stream, Tick tick, Fixed fraction);

 private:
  // The agents at the updates on both sides of the time.
  UpdateNumber update_ = 0;
  uint64_t packets_read_ = 0;
  std::vector<SeenAgent> before_;
  std::vector<SeenAgent> after_;
  std::vector<SeenAgent> blended_;
};

}  // namespace phalanx
