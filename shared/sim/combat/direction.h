#pragma once

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squad_tactics.h"
#include "sim/combat/effects.h"

namespace phalanx {

// Event: a charge has struck a flank or a back.
struct Overrun {
  Impact impact;
};

// Says which side of its victim an attack comes from, and what that does to a blow.
struct Facings {
  const Pack& pack;
  const Agents& agents;
  const Bodies& bodies;
  const Squads& squads;
  const SquadTactics& tactics;

  // A member of a formed squad has the squad's front, whichever way it has turned itself, and the
  // attacker must be to the side of both the member and the squad. A lone agent has its own front,
  // and one who routs has only a back.
  Arc ArcOf(uint32_t victim, Vec2 from) const;

  // What direction, high ground and fatigue multiply a blow by hand by.
  Fixed FactorOf(const Blow& blow, Arc arc) const;
};

// Before effects apply: stops the missiles that meet a shield, turns a charge on braced spears
// against the rider, and gives one that strikes a flank or a back its `overrun` effect.
extern const SystemFunction kMeetShieldsAndSpears;

}  // namespace phalanx
