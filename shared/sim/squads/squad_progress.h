#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// How far a squad's members have still to go. Those who are cut off do not count, as nobody waits
// for them.
struct SquadProgress {
  Fixed mean_gap;  // To their places, or to the route's end along it.
  Fixed worst_gap;
  uint32_t in_corridor = 0;
  uint32_t on_last_leg = 0;
};

// It also notes in the squad's plan how much of the way remains, and how fast that is falling.
SquadProgress MeasureProgress(const SquadContext& context, uint32_t number);

}  // namespace phalanx
