#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/state.h"
#include "stream/shots.h"

namespace phalanx {

// Finds the projectiles that have come into a team's sight.
class ShotSpotter {
 public:
  // Those that it has not given before, neighbours together. `ticks` have passed since the last
  // call.
  std::vector<Shot> Spot(const State& state, std::optional<uint8_t> team, int ticks);

 private:
  std::vector<uint64_t> told_;  // Sorted keys of those in flight.
};

}  // namespace phalanx
