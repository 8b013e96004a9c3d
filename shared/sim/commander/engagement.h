#pragma once

#include "sim/commander/commander.h"

namespace phalanx {

// Sends each free squad of a role against an enemy that is in sight and a straight walk of at most
// `radius` away. It chooses by distance, by the counters table and by how many others have been
// sent. With a radius of zero they attack whatever is nearest, by any route.
void Engage(Commander& commander, Role role, Fixed radius);

// Sends each free squad of a role round the end of the enemy's line, and then at shooters or at the
// back of a squad that is fighting. One that has no such target, or no way round, stays free.
void Flank(Commander& commander, Role role, Fixed radius);

}  // namespace phalanx
