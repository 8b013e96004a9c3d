#include "scene/corpse_field.h"

#include <algorithm>
#include <utility>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/animation.h"
#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/vision/vision.h"
#include "stream/stream_receiver.h"

namespace phalanx {
namespace {

static_assert(kMaxTeams <= 16, "Corpse::witnesses has a bit for each");

bool IsDeath(const Montage& montage) { return montage && montage.category() == Category::kDeath; }

std::pair<Tick, uint32_t> KeyOf(const Corpse& corpse) { return {corpse.died, corpse.id}; }

}  // namespace

void CorpseField::Add(const Corpse& corpse) {
  const auto place = std::ranges::lower_bound(corpses_, KeyOf(corpse), {}, KeyOf);
  if (place != corpses_.end() && KeyOf(*place) == KeyOf(corpse)) {
    place->position = corpse.position;
    place->yaw = corpse.yaw;
    place->witnesses |= corpse.witnesses;
    return;
  }
  corpses_.insert(place, corpse);
  // They go in batches, as each removal moves all the rest.
  if (corpses_.size() > kCapacity + kCapacity / 8)
    corpses_.erase(corpses_.begin(), corpses_.end() - kCapacity);
}

void CorpseField::Note(const State& state) {
  const auto& agents = state.Get<Agents>();
  const auto& bodies = state.Get<Bodies>();
  const auto& montages = state.Get<Animations>().montage;
  const auto& vision = state.Get<Vision>();
  const Life* first = agents.life.data();
  const Life* last = first + agents.rows();
  for (const Life* life = first; (life = std::find(life, last, Life::kDying)) != last; ++life) {
    const auto row = static_cast<uint32_t>(life - first);
    if (!IsDeath(montages[row])) continue;
    uint32_t witnesses = 1U << agents.team[row];
    for (uint32_t team = 0; team < state.pack().teams.rows(); ++team)
      witnesses |= vision.Sees(team, bodies.position[row]) ? 1U << team : 0;
    Add({montages[row].start, agents.id[row].raw, bodies.position[row], bodies.yaw[row],
         agents.unit[row].index, static_cast<uint16_t>(witnesses), agents.team[row],
         montages[row].slot});
  }
}

void CorpseField::Note(std::span<const SeenAgent> agents) {
  for (const SeenAgent& agent : agents) {
    if (agent.health > 0_fx || !IsDeath(agent.montage) || agent.team >= kMaxTeams) continue;
    Add({agent.montage.start, agent.alias, agent.position, agent.yaw, agent.unit, UINT16_MAX,
         agent.team, agent.montage.slot});
  }
}

std::span<const Corpse* const> CorpseField::LyingAt(Tick tick, std::optional<uint8_t> team,
                                                    size_t budget) {
  lying_.clear();
  auto after = std::ranges::upper_bound(corpses_, tick, {}, &Corpse::died);
  while (after != corpses_.begin() && lying_.size() < budget) {
    const Corpse& corpse = *--after;
    if (!team || (corpse.witnesses >> (*team % kMaxTeams) & 1) != 0) lying_.push_back(&corpse);
  }
  return lying_;
}

}  // namespace phalanx
