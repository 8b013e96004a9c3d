#pragma once

#include "sim/content/unit.h"
#include "sim/core/setup.h"

namespace phalanx {

struct Agents;
struct Bodies;
struct Contacts;
struct GroundSpeeds;
struct Intents;

// Turns agents of one unit towards their wanted yaw, speeds them up towards their wanted velocity,
// and takes away the speed at which they would run into others.
void SteerAgents(const Unit& unit, TickRate rate, AgentRange run, const Agents& agents,
                 const Intents& intents, const Contacts& contacts, const GroundSpeeds& ground,
                 Bodies& bodies);

}  // namespace phalanx
