#pragma once

#include <cstdint>
#include <vector>

#include "assets/figure.h"

namespace phalanx {

// Builds the figure's three levels of detail from its full mesh, measuring error in the rest pose.
void BuildLevels(const std::vector<uint32_t>& triangles, Figure& figure);

}  // namespace phalanx
