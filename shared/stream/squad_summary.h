#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "math/vector.h"
#include "sim/content/scenario.h"
#include "sim/core/state.h"
#include "stream/squad_status.h"

namespace phalanx {

struct Squad;

// What a client is told of a squad of its own.
struct SquadSummary {
  uint16_t index = 0;  // As commands name it.
  uint16_t unit = 0;
  uint16_t alive = 0;
  Vec2 centre;
  bool is_hero = false;
  bool fighting = false;
  SquadStatus status;  // A streamed client has it from protocol 2,
  Vec2 goal;           // and these two if it is also a player. Otherwise the goal is the centre.
  Formation formation = Formation::kLine;
};

// Any squad, living or not, with who owns it and its rows.
struct ListedSquad {
  SquadSummary summary;
  uint16_t slot = 0;
  AgentRange members;
};

// Every squad, by its number.
std::vector<ListedSquad> ListSquads(const State& state);

// Whether a squad is a player slot's; with no slot, a team's; with neither, always.
bool IsSquadOf(const Squad& squad, std::optional<uint16_t> slot, std::optional<uint8_t> team);

// The living squads of a player slot; with no slot, those of a team; with neither, all.
std::vector<SquadSummary> SummariseSquads(const State& state, std::optional<uint16_t> slot,
                                          std::optional<uint8_t> team);

// The same squads, living or not, in order. A streamed client names a squad by its index in this
// list, because its true number would reveal how many squads others have.
std::vector<uint16_t> SquadsOf(const State& state, std::optional<uint16_t> slot,
                               std::optional<uint8_t> team);

}  // namespace phalanx
