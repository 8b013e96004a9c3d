#pragma once

#include "sim/squads/squad_context.h"

namespace phalanx {

// Where a squad's route to `point` starts: at its most central member among those who can get
// there.
Vec2 RouteOrigin(const SquadContext& context, const Squad& squad, Vec2 point);

// The nearest point to an order's own that the squad can reach. A squad's share of a group order is
// pulled back if it would be on the wrong side of a wall or a cliff from the rest.
Vec2 ReachableGoal(const SquadContext& context, uint32_t number, Vec2 from, Vec2 point);

// Lays out a squad's formation at its goal, fitted to the ground if it is to stay there, and gives
// each member a place.
void PlanPlaces(const SquadContext& context, uint32_t number, bool stays);

// Plans a corridor from `from` to the squad's goal, avoiding the gaps at which friends are queuing,
// and gives each member a lane in it.
void PlanRoute(const SquadContext& context, uint32_t number, Vec2 from);

// Deals the squad's lanes out again, so that it re-forms after a gap or a crowd has scattered it.
void RematchLanes(const SquadContext& context, uint32_t number);

// How far a member still has to go along its route, which is not empty.
Fixed RemainingOf(std::span<const Station> route, const MemberProgress& progress, Vec2 position);

}  // namespace phalanx
