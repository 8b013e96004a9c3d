#pragma once

#include <cstdint>

namespace phalanx {

class State;

// Whether a team sees the agent in a row: always its own, and everyone when there is no fog.
bool TeamSees(const State& state, uint32_t team, uint32_t agent);

}  // namespace phalanx
