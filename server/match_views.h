#pragma once

#include <span>

#include "host/authority.h"
#include "program/json.h"

namespace phalanx {

// For GET /v1/result: `winner`, `reason`, `ticks`, `hash` and `players`, which has every slot.
Json ResultJson(const World& world, std::span<const PlayerRecord> players);

// For GET /v1/map: the battle on a coarse grid. `cells` has a character for each square, row by row
// from the north: '.' for empty ground, '#' for a wall, and for the team with the most agents there
// a letter from 'a' if they are few, or from 'A' if they are many.
Json MapJson(const World& world);

}  // namespace phalanx
