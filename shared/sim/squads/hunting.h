#pragma once

#include <optional>

#include "sim/squads/squad_context.h"

namespace phalanx {

// Counts how many agents are hunting each squad. Call it before the tick's first HuntedPosition.
void CountHunters(const SquadContext& context);

// Where the enemy that a squad is after stands: the agent that it was sent for, or else the nearest
// member of the enemy squad that it has chosen. It prefers a squad that it can reach, and one that
// few friends have chosen, which spreads an army along the enemy's front. It keeps its choice
// unless it is to `reconsider`.
std::optional<Vec2> HuntedPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                   bool reconsider);

bool FightsHandToHand(const Pack& pack, const Squad& squad);

}  // namespace phalanx
