#pragma once

#include <optional>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/nav/terrain.h"

namespace phalanx::legacy {

// Gives each living member a place in the squad's formation, going by where it stands now: those in
// front get the front, so that no two have to cross.
void AssignFormationPlaces(const Agents& agents, const Bodies& bodies, const Squad& squad,
                           Column<FormationPlace>& places);

// The velocity that takes a member towards its place, in step with the rest; or nothing if
// something is in the way and it must follow the squad's flow field.
std::optional<Vec2> MarchVelocity(const Terrain& terrain, const Squad& squad, Vec2 position,
                                  FormationPlace place, Fixed top_speed, Fixed think_seconds);

}  // namespace phalanx::legacy
