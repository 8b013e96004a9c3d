#pragma once

#include <array>

#include "sim/content/unit.h"
#include "sim/core/setup.h"

namespace phalanx {

class Terrain;
struct Agents;
struct Bodies;
struct Contacts;
struct GroundSpeeds;
struct Intents;

constexpr Fixed kFastestPush = 8_fx;  // m/s

// By row of a range: 1 for an agent whose step needs walls, slopes, gravity or root motion.
using FullSteps = std::array<uint8_t, AgentRange::kSize>;

struct SteeringParts {
  const Terrain& terrain;
  const Agents& agents;
  const Intents& intents;
  const Contacts& contacts;
  const GroundSpeeds& ground;
  TickRate rate;
};

// Turns agents of one unit towards their wanted yaw, speeds them up towards their wanted velocity,
// and takes away the speed at which they would run into others. It then moves those who do no more
// than walk on level ground clear of walls, and adds the other movers to `full_steps`.
void SteerAgents(const SteeringParts& parts, const Unit& unit, AgentRange run, Bodies& bodies,
                 FullSteps& full_steps);

}  // namespace phalanx
