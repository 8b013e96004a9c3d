#pragma once

#include <cstdint>
#include <vector>

#include "assets/figure.h"

namespace phalanx {

// Fills the figure's three levels from its whole mesh, judging by the rest pose.
void BuildLevels(const std::vector<uint32_t>& triangles, Figure& figure);

}  // namespace phalanx
