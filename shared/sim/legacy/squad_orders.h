#pragma once

#include <vector>

#include "sim/core/setup.h"

namespace phalanx::legacy {

// The squads that are to be dressed on this tick.
struct ReformQueue {
  std::vector<uint32_t> squads;

  explicit ReformQueue(const Setup& setup) { squads.reserve(setup.agents / 16); }
};

extern const SystemFunction kFollowOrders;
extern const SystemFunction kReformSquads;

}  // namespace phalanx::legacy
