#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Asks for a squad's places to be dealt out again, by where its members are, so that no two have to
// cross. Its set of places stays as it is, and so does its anchor.
void RematchPlaces(const SquadContext& context, uint32_t number);

// Deals out the places of all the squads that have asked on this tick, in parallel.
void MatchPlaces(const SquadContext& context, const Machine& machine);

}  // namespace phalanx
