#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Within this distance of its enemy, a squad steers as a line and no longer just makes for it.
constexpr Fixed kClosingDistance = 40_fx;

// Has a squad that is attacking a point hunt instead while the enemy bars its way, so that it
// fights as a line, and gives it its point back afterwards. Returns whether it must plan again.
bool ReviewDiversion(const SquadContext& context, uint32_t number);

// Sets the goal of a hunting squad that is close to its enemy, so that it stays a line: its front
// rank meets the enemy and the others stand behind. One that waits behind friends, with a flank
// open, steps sideways as a body. False if the squad is too far, scattered or hemmed in for that.
bool CloseAsALine(const SquadContext& context, uint32_t number, Vec2 from, Vec2 enemy);

// Bends the ends of a line that overhang its enemy forwards, along that enemy's flanks, where no
// other enemy stands. `places` are metres ahead and to the right of the squad's goal.
void WrapRoundEnemy(const SquadContext& context, uint32_t number, std::span<Vec2> places);

}  // namespace phalanx
