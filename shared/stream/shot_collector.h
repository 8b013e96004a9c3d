#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "stream/shots.h"
#include "stream/world_capture.h"

namespace phalanx {

// Finds the projectiles that have come into a team's sight.
class ShotCollector {
 public:
  // Returns the projectiles that no earlier call has returned, with neighbours adjacent. `ticks`
  // have passed since the last call.
  std::vector<Shot> Collect(const WorldCapture& world, std::optional<uint8_t> team, int ticks);

 private:
  std::vector<uint64_t> sent_;  // Sorted keys of the returned projectiles that are still in flight.
};

}  // namespace phalanx
