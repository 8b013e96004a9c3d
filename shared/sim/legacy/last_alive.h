#pragma once

#include "sim/core/system.h"
#include "sim/match/victory.h"

namespace phalanx::legacy {

// No army breaks, so the last team with anyone alive wins.
inline void CheckLastAlive(const Pack& pack, Clock clock, Match& match) {
  DecideMatch(pack, clock, 0, match);
}

inline constexpr SystemFunction kCheckVictory = SystemFunction::Of<&CheckLastAlive>();

}  // namespace phalanx::legacy
