#pragma once

#include <cstdint>

#include "sim/structures/structures.h"

namespace phalanx {

struct SquadPlans;
struct Squads;

// For each [[gate]] that has moved since the last call, reroutes the squads whose way it could
// shorten or cut, and those that it kept out.
void FollowGates(const Pack& pack, const Terrain& terrain, Squads& squads, SquadPlans& plans);

// Changes a structure, as Structures::Set does, and has the squads whose way that could cut or
// shorten plan again.
void ChangeStructure(State& state, uint32_t row, const Structure& structure);

// Takes health from a standing structure. At none it falls, and frees its cells.
void DamageStructure(State& state, uint32_t row, int64_t raw_damage, Ref<Team> by);

}  // namespace phalanx
