#pragma once

#include <vector>

#include "sim/content/pack.h"

namespace phalanx {

struct UnitClip {
  Ref<Clip> clip;
  Category category;  // In which it is played.
};

// Every clip that an agent of the unit can show. Only these are baked into its figure. A clip may
// come more than once.
std::vector<UnitClip> ClipsOfUnit(const Pack& pack, const Unit& unit);

}  // namespace phalanx
