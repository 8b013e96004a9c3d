#pragma once

#include <span>

#include "sim/squads/squad_context.h"

// Who else is at the gaps on a squad's route.

namespace phalanx {

// Notes in the plan the first of a new route's narrowest gaps.
void FindGap(std::span<const Station> route, SquadPlan& plan);

// Whether a squad has a narrow gap still to pass, near enough for it to be queuing there.
bool IsNearNarrowGap(const SquadContext& context, uint32_t number);

// Fills scratch.congestion for a route from `from`. Each friendly squad adds its wait to its own
// gap, and one that fights in a corridor blocks it. Only those ahead in the queue count, so two
// squads never both give way.
void FindCongestion(const SquadContext& context, uint32_t number, Vec2 from);

// Two squads that will meet head on in a gap both keep to their right, and so pass in two streams.
void NoteOncomingSquads(const SquadContext& context, uint32_t number);

// Whether a fair part of a squad is on each side of a narrow gap. A new route might then turn half
// of it back through the gap, against the stream.
bool StraddlesGap(const SquadContext& context, uint32_t number);

// Whether a squad that is not out to fight is held up at a gap in which the enemy stands.
bool IsStoppedByEnemy(const SquadContext& context, uint32_t number);

// Whether friends are coming the other way through the squad's nearest narrow gap. It finds the
// strays and the latecomers whom planning could not foresee.
bool MeetsOncomingFriends(const SquadContext& context, const Intents& intents, uint32_t number);

// Every path pays the toll of the tile in which it starts. So a squad that is held up at a gap
// looks for another way from a point behind it, outside the gap's tile.
Vec2 BackFromGap(const SquadContext& context, uint32_t number, Vec2 from);

}  // namespace phalanx
