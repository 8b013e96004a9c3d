#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Decides what an attacking squad does about friends who are in its way at the front. If the fight
// has an end within reach, that flank is open and it goes round. Otherwise it waits in
// formation as a reserve, a few metres back, until there is room.
void ReviewFront(const SquadContext& context, const Column<Stance>& stances, uint32_t number);

}  // namespace phalanx
