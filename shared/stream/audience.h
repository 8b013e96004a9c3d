#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/state.h"

namespace phalanx {

// The player slot and team as which a client plays or watches.
struct Observer {
  std::optional<uint16_t> slot;
  std::optional<uint8_t> team;  // With no team, the observer is in every audience but kNobody.
};

// The player slot and the team that own an agent.
struct Ownership {
  uint16_t slot = 0;
  uint8_t team = 0;
};

Ownership OwnershipOf(const State& state, uint32_t row);

// Whether an observer who sees an agent may also receive its data of this audience.
constexpr bool IsIn(Audience audience, Observer observer, Ownership agent) {
  if (audience == Audience::kNobody) return false;
  if (audience == Audience::kSeen || !observer.team) return true;
  return audience == Audience::kTeam ? agent.team == observer.team : agent.slot == observer.slot;
}

// Whether an agent is in the world, and in the observer's sight.
bool Sees(const State& state, Observer observer, AgentId agent);

// Replaces each AgentId in a record with what `rename` returns for it.
void RenameAgents(const std::vector<Field>& fields, uint8_t* record, const auto& rename) {
  for (const Field& field : fields) {
    for (uint32_t i = 0; field.type == FieldType::kAgent && i < field.count; ++i)
      field.Write(record, i, rename(AgentId{static_cast<uint32_t>(field.Read(record, i))}).raw);
  }
}

}  // namespace phalanx
