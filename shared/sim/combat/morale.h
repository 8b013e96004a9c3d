#pragma once

#include "sim/agents/squads.h"

namespace phalanx {

class Registry;

// Takes morale from a squad, divided by its unit's courage.
void Shake(const Pack& pack, Fixed shock, Squad& squad);

void RegisterMorale(Registry& registry);

// Notes the tick's hits and deaths in their squads' conditions and morale.
extern const SystemFunction kShakeSquads;

// Twice a second, moves each squad's morale by its situation, and has squads rout and rally.
extern const SystemFunction kUpdateMorale;

}  // namespace phalanx
