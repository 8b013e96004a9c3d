#pragma once

#include <cstddef>

#include "scene/scene.h"

namespace phalanx {

// In sRGB, from 0 to 1. A team that is named after a colour has it.
Float3 ColourOfTeam(const Pack& pack, size_t team);

}  // namespace phalanx
