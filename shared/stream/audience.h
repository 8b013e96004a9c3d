#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/state.h"

namespace phalanx {

// Whom a client plays or watches as.
struct Onlooker {
  std::optional<uint16_t> slot;
  std::optional<uint8_t> team;  // With none, it is in every audience.
};

// Whose an agent is.
struct Allegiance {
  uint16_t slot = 0;
  uint8_t team = 0;
};

Allegiance AllegianceOf(const State& state, uint32_t row);

// Whether an onlooker who sees an agent may also know what is meant for this audience.
constexpr bool IsIn(Audience audience, Onlooker onlooker, Allegiance agent) {
  if (audience == Audience::kNobody) return false;
  if (audience == Audience::kSeen || !onlooker.team) return true;
  return audience == Audience::kTeam ? agent.team == onlooker.team : agent.slot == onlooker.slot;
}

// Whether an agent is in the world, and in the onlooker's sight.
bool Sees(const State& state, Onlooker onlooker, AgentId agent);

// Gives each agent that a record names the name that `rename` returns for it.
void RenameAgents(const std::vector<Field>& fields, uint8_t* record, const auto& rename) {
  for (const Field& field : fields) {
    for (uint32_t i = 0; field.type == FieldType::kAgent && i < field.count; ++i)
      field.Write(record, i, rename(AgentId{static_cast<uint32_t>(field.Read(record, i))}).raw);
  }
}

}  // namespace phalanx
