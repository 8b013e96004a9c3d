#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/core/match_state.h"

namespace phalanx {

class State;

namespace wire {
struct Result;
}

struct TeamFigures {
  uint32_t alive = 0;
  uint32_t kills = 0;
  uint32_t losses = 0;
  uint32_t damage = 0;  // Dealt, in whole points.
};

struct MatchResult {
  Tick tick;
  std::optional<uint8_t> winner;
  // Protocol 1 has neither of these.
  Ending ending = Ending::kNone;  // None if the match was stopped.
  std::vector<TeamFigures> teams;
};

// The result, if the match ended as it stands.
MatchResult MatchResultOf(const State& state);

std::vector<uint8_t> WriteResult(const MatchResult& result, uint32_t protocol);
MatchResult ReadResult(const wire::Result& message);

}  // namespace phalanx
