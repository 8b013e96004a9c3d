#include "stream/survey.h"

#include <algorithm>

#include "sim/agents.h"
#include "sim/combat/vision.h"
#include "sim/combat/vitals.h"
#include "sim/hero_step.h"
#include "sim/match/match.h"
#include "sim/match/squads.h"
#include "sim/motion/bodies.h"

namespace phalanx {
namespace {

uint8_t HealthShare(Fixed health, Fixed full) {
  const int64_t share = (int64_t{health.raw} * Track::kFullHealth + full.raw - 1) / full.raw;
  return static_cast<uint8_t>(std::clamp<int64_t>(share, 0, Track::kFullHealth));
}

}  // namespace

Pack PublicPack(const Pack& pack) {
  Pack open = pack;
  open.armies.clear();
  open.settings[0].has_seed = false;
  open.settings[0].seed = 0;
  open.settings[0].reserve = 0;
  for (Slot& slot : open.slots) slot.at = {};
  return open;
}

std::vector<Sighting> Survey(const State& state, std::optional<uint8_t> team) {
  const auto& units = state.pack().units;
  const auto& agents = state.Get<Agents>();
  const auto& bodies = state.Get<Bodies>();
  const auto& vitals = state.Get<Vitals>();
  const auto& animations = state.Get<Animations>();
  std::vector<Sighting> sightings;
  sightings.reserve(agents.rows());
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (agents.life[row] == Life::kAbsent || (team && !TeamSees(state, *team, row))) continue;
    sightings.push_back(
        {.id = agents.id[row],
         .position = bodies.position[row],
         .altitude = bodies.airborne[row] != 0 ? bodies.z[row] : Fixed{},
         .montage = animations.montage[row],
         .yaw = bodies.yaw[row],
         .unit = agents.unit[row].index,
         .team = agents.team[row],
         .health = HealthShare(vitals.health[row], units[agents.unit[row]].health)});
  }
  return sightings;
}

std::vector<uint8_t> HeroOf(const State& state, uint16_t slot) {
  const AgentId hero = state.Get<Match>().seats[slot].hero;
  if (!hero || state.Get<Agents>().life[hero.index()] == Life::kAbsent) return {};
  return CaptureHero(state, hero.index());
}

std::vector<uint16_t> SquadsOf(const State& state, std::optional<uint16_t> slot,
                               std::optional<uint8_t> team) {
  const auto& squads = state.Get<Squads>().squads;
  std::vector<uint16_t> indices;
  for (uint32_t index = 0; index < squads.rows(); ++index) {
    if ((!slot || squads[index].slot.index == *slot) && (!team || squads[index].team == *team)) {
      indices.push_back(static_cast<uint16_t>(index));
    }
  }
  return indices;
}

std::vector<SquadSummary> SummariseSquads(const State& state, std::optional<uint16_t> slot,
                                          std::optional<uint8_t> team) {
  std::vector<SquadSummary> summaries;
  for (const uint16_t index : SquadsOf(state, slot, team)) {
    const Squad& squad = state.Get<Squads>().squads[index];
    if (squad.alive == 0) continue;
    summaries.push_back(
        {index, squad.unit.index, squad.alive, squad.centre, squad.is_hero, squad.fighting});
  }
  return summaries;
}

}  // namespace phalanx
