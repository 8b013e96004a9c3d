#pragma once

#include "sim/animation/animation_sets.h"
#include "sim/core/events.h"

namespace phalanx {

struct Agents;
struct Bodies;

// For a run of agents that share an animation set: advances the idle and move clips by the rates
// that the last tick chose, posts the notifies of the clip with more weight, and chooses the rates
// and blend for the next tick.
void AdvanceLocomotion(const AnimationSets::Set& set, Clock clock, AgentRange run,
                       const Agents& agents, const Bodies& bodies, Animations& animations,
                       Outbox<Notify> notifies);

}  // namespace phalanx
