#pragma once

#include "sim/commander/commander.h"

namespace phalanx {

struct LineOrder {
  int32_t ranks;      // Of the foot, where there is room.
  Fixed advance;      // Metres to move the line on, each time that the army has come up with it.
  Fixed high_ground;  // Metres that it will go aside for a better position.
};

// Draws the free squads up across the way to the enemy: the foot in front, shooters behind them,
// then the reserve, and horse on the wings. Where walls leave no room, a line folds into several.
// False if there is no enemy to face.
bool FormLine(Commander& commander, const LineOrder& order);

// Makes about that share of the foot the reserve. Those who can brace stay in the line.
void KeepReserve(Commander& commander, Fixed share);

}  // namespace phalanx
