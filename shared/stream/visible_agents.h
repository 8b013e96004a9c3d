#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "stream/agent_sample.h"
#include "stream/interest_grid.h"
#include "stream/world_capture.h"

namespace phalanx {

// Samples the agents that a team sees or, with no team, all agents. With `interest`, it leaves out
// those outside the grid's marked squares, except heroes. The result uses the memory of `room`.
std::vector<AgentSample> CollectVisible(const WorldCapture& world, std::optional<uint8_t> team,
                                        const InterestGrid* interest = nullptr,
                                        std::vector<AgentSample> room = {});

inline std::vector<AgentSample> CollectVisible(const State& state, std::optional<uint8_t> team) {
  return CollectVisible(WorldCapture(state), team);
}

}  // namespace phalanx
