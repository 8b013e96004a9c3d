#pragma once

#include <optional>

#include "sim/squads/squad_context.h"

namespace phalanx {

// Counts how many agents are hunting each squad. Call it before the tick's first HuntedPosition.
void CountHunters(const SquadContext& context);

// Where the enemy that a squad is after stands, as far as its team knows: the agent that it was
// sent for, then that agent's squad, and otherwise the nearest member of the enemy squad that it
// has chosen. It prefers a squad that it can reach, that is not routing and that few friends have
// chosen, which spreads an army along the enemy's front. It keeps its choice unless it is to
// `reconsider`. With no enemy known the result is where to search next, and for shooters who cannot
// walk to theirs it is where to shoot from. A squad that holds fire hunts only whom it is told.
std::optional<Vec2> HuntedPosition(const SquadContext& context, uint32_t number, Vec2 from,
                                   bool reconsider);

// The nearest member of another squad that the observer's team sees, or else where that squad was
// last seen.
std::optional<Vec2> KnownPosition(const SquadContext& context, const Squad& observer,
                                  uint32_t other, Vec2 from);

// The same for the nearest enemy squad.
std::optional<Vec2> NearestKnownEnemy(const SquadContext& context, const Squad& observer,
                                      Vec2 from);

bool FightsHandToHand(const SquadContext& context, uint32_t number);

}  // namespace phalanx
