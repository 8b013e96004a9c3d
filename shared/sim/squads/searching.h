#pragma once

#include <optional>

#include "sim/squads/squad_context.h"

namespace phalanx {

// Where a hunter goes when its team knows of no enemy. That is where the enemy began, until it has
// been seen to be empty, and then the sectors of the map that the team has not seen, outwards from
// halfway between the two teams' starts. A squad that `continues` keeps its goal until it is seen.
std::optional<Vec2> NextPlaceToSearch(const SquadContext& context, uint32_t number, Vec2 from,
                                      bool continues);

}  // namespace phalanx
