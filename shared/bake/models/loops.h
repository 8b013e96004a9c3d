#pragma once

#include <optional>
#include <string>

#include "bake/models/take.h"

namespace phalanx {

// A loop whose joints jump further than this, in metres, has a seam that shows.
inline constexpr double kVisibleSeam = 0.05;

// The furthest that any joint jumps when a take goes from its end back to its start, in metres.
double SeamOf(const Take& take);

// What to tell the user of a clip that is played as a loop. Empty if its seam does not show.
std::string WarningOfSeam(const Take& take, const std::string& name);

// A stretch of a take that can loop. Times are seconds from the take's start.
struct Cycle {
  double start = 0;
  double end = 0;
  double seam = 0;  // As SeamOf gives it, before the seam is closed.
};

// The stretch whose ends are most alike in pose and motion, among those that travel at the take's
// own pace. Nothing if the take never comes back near a pose that it has had.
std::optional<Cycle> FindCycle(const Take& take);

}  // namespace phalanx
