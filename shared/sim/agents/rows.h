#pragma once

#include "sim/agents/agents.h"

namespace phalanx {

struct Squads;

// The event of a squad's coming to life. Like the next, it is posted only if there is a script.
struct Spawned {
  AgentRange members;  // A script may split or merge the squad before the event is read.
};

// The event of a new squad's taking the number of one that is gone.
struct SquadNumberReused {
  uint32_t squad;
};

// The event of a body's leaving the world. Its row no longer says what it was.
struct Despawned {
  AgentId id;
  Ref<Unit> unit;
  Ref<Squad> squad;
};

// Whether the systems of Step::kSpawn are running for a new squad. They also run for an agent that
// a buff has transformed, which can happen on the tick on which it has spawned.
bool IsNewSquad(const Agents& agents, const Squads& squads, AgentRange spawned, Tick now);

// Makes a row absent, by resetting it in every column of agents.
void ClearRow(State& state, uint32_t row);

}  // namespace phalanx
