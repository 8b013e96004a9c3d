#include "stream/squad_summary.h"

#include "sim/agents/squads.h"

namespace phalanx {
namespace {

SquadSummary Summarise(const State& state, uint32_t index) {
  const Squad& squad = state.Get<Squads>().squads[index];
  return {static_cast<uint16_t>(index),
          squad.unit.index,
          squad.alive,
          squad.centre,
          squad.is_hero,
          squad.fighting,
          StatusOf(state, index),
          squad.goal,
          squad.formation};
}

}  // namespace

std::vector<ListedSquad> ListSquads(const State& state) {
  const auto& squads = state.Get<Squads>().squads;
  std::vector<ListedSquad> list;
  list.reserve(squads.size());
  for (uint32_t index = 0; index < squads.rows(); ++index)
    list.push_back({Summarise(state, index), squads[index].slot.index, squads[index].members()});
  return list;
}

bool IsSquadOf(const Squad& squad, std::optional<uint16_t> slot, std::optional<uint8_t> team) {
  return (!slot || squad.slot.index == *slot) && (!team || squad.team == *team);
}

std::vector<uint16_t> SquadsOf(const State& state, std::optional<uint16_t> slot,
                               std::optional<uint8_t> team) {
  const auto& squads = state.Get<Squads>().squads;
  std::vector<uint16_t> indices;
  for (uint32_t index = 0; index < squads.rows(); ++index) {
    if (IsSquadOf(squads[index], slot, team)) indices.push_back(static_cast<uint16_t>(index));
  }
  return indices;
}

std::vector<SquadSummary> SummariseSquads(const State& state, std::optional<uint16_t> slot,
                                          std::optional<uint8_t> team) {
  std::vector<SquadSummary> summaries;
  for (const uint16_t index : SquadsOf(state, slot, team)) {
    if (state.Get<Squads>().squads[index].alive > 0) summaries.push_back(Summarise(state, index));
  }
  return summaries;
}

}  // namespace phalanx
