#pragma once

#include "sim/animation/animation_sets.h"
#include "sim/core/events.h"

namespace phalanx {

struct Agents;
struct Bodies;

// Moves the idle and move clips of agents who share a set on as the last tick said that it would,
// reports the notifies of whichever shows more, and says where the coming tick will take them.
void AdvanceLocomotion(const AnimationSets::Set& set, Clock clock, AgentRange run,
                       const Agents& agents, const Bodies& bodies, Animations& animations,
                       Outbox<Notify> notifies);

}  // namespace phalanx
