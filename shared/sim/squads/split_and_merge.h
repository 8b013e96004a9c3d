#pragma once

#include <span>

#include "sim/agents/squads.h"

namespace phalanx {

// The event of a squad's being made out of a part of another.
struct SquadSplit {
  uint32_t parent;
  uint32_t child;
};

// Whether `members` of a squad, or with 0 half of them, could leave it for a new one.
bool CanSplit(const State& state, uint32_t squad, uint32_t members);
// The new squad takes the last rows, and has the next free number and the same orders.
void SplitSquad(State& state, uint32_t squad, uint32_t members);

// A squad holds consecutive rows, so only squads that are neighbours there, of one unit and one
// player slot, can merge: those of one army, and those that were split. Several merge with each
// other, and one alone with its neighbour.
bool CanMerge(const State& state, std::span<const uint32_t> squads);
void MergeSquads(State& state, std::span<const uint32_t> squads);

}  // namespace phalanx
