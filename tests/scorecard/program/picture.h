#pragma once

#include <string>

#include "sim/world.h"

namespace phalanx::scorecard {

// Saves a PNG of the ground on which the agents stand, from above. Each team has a hue and each
// squad a shade.
void SavePicture(const World& world, const std::string& path);

}  // namespace phalanx::scorecard
