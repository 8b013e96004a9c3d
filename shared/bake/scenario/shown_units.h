#pragma once

#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

// For each unit, whether a battle of this pack could ever show it: in an army or as a hero, through
// an action, a timeline or the script, or by a `becomes` that any of those leads to. Lua and a
// game's own code can raise any unit, so with either every unit counts.
std::vector<bool> FindShownUnits(const Pack& pack);

}  // namespace phalanx
