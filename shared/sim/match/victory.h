#pragma once

#include "sim/core/setup.h"

namespace phalanx {

struct Match;

// Ends the match if it is over. A team is in the battle while it has someone alive and a slot that
// has not surrendered, unless its bit is set in `beaten`.
void DecideMatch(const Pack& pack, Clock clock, uint32_t beaten, Match& match);

// The same as a system, for which an army that has broken is beaten.
extern const SystemFunction kCheckVictory;

}  // namespace phalanx
