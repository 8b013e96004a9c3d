#pragma once

#include <cstdint>

#include "sim/match/squads.h"

namespace phalanx {

class State;

// The event of a squad's coming to life. Like the next, it is posted only if there is a script.
struct Spawned {
  Ref<Squad> squad;
};

// The event of a body's leaving the world. Its row no longer says what it was.
struct Despawned {
  AgentId id;
  Ref<Unit> unit;
  Ref<Squad> squad;
};

// Stands an army on the map, in free rows. Squads for which there is no room are left out. Returns
// the number of agents that were spawned.
uint32_t SpawnArmy(State& state, const Army& army);

// Spawns a slot's hero, if it has one that is not alive.
void SpawnHero(State& state, Ref<Slot> ref);

// Spawns the pack's armies in order, then its heroes, so squads are numbered that way too.
void SpawnScenario(State& state);

// Makes a row absent.
void ClearRow(State& state, uint32_t row);

}  // namespace phalanx
