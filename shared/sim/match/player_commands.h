#pragma once

#include "sim/core/standard_commands.h"

namespace phalanx {

class Registry;

// A gate that shuts puts those who stand in it out on the nearer side.
void SetGate(State& state, uint32_t number, bool open);

// What an input command does to the hero in a row.
void SteerHero(State& state, uint32_t row, const HeroInput& input);

// Adds the commands to a hero and to the match.
void RegisterPlayerCommands(Registry& registry);

}  // namespace phalanx
