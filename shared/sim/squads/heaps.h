#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Whether most of a squad's members have less ground than their bodies cover.
bool IsHeaped(const SquadContext& context, const Squad& squad);

// Whether all of a squad that was heaped now stand clear of their friends.
bool HasSpreadOut(const SquadContext& context, const Squad& squad);

}  // namespace phalanx
