#include "stream/hero_state.h"

#include "sim/agents/agents.h"
#include "sim/core/match_state.h"
#include "sim/hero_step.h"

namespace phalanx {

std::vector<uint8_t> HeroOf(const State& state, uint16_t slot) {
  const AgentId hero = state.Get<Match>().seats[slot].hero;
  if (!hero || state.Get<Agents>().life[hero.index()] == Life::kAbsent) return {};
  return CaptureHero(state, hero.index());
}

}  // namespace phalanx
