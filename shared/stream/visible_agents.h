#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/state.h"
#include "stream/agent_sample.h"
#include "stream/interest_grid.h"

namespace phalanx {

// Samples the agents that a team sees or, with no team, all agents. With `interest`, it leaves out
// those outside the grid's marked squares, except heroes.
std::vector<AgentSample> CollectVisible(const State& state, std::optional<uint8_t> team,
                                        const InterestGrid* interest = nullptr);

}  // namespace phalanx
