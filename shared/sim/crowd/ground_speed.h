#pragma once

#include <vector>

#include "sim/core/setup.h"

namespace phalanx {

// What mud, roads and slopes add to each agent's speed on this tick, in percent. It is found afresh
// from where the agent stands, so it is not state. It stays zero under rules 1.
struct GroundSpeeds {
  std::vector<int8_t> percent;

  explicit GroundSpeeds(const Setup& setup) : percent(setup.agents) {}
};

extern const SystemFunction kMeasureGroundSpeeds;

}  // namespace phalanx
