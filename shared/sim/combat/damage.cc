#include "sim/combat/damage.h"

#include "sim/agents/squads.h"
#include "sim/agents/tree_memory.h"
#include "sim/animation/montage.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/damage_formula.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// The tick's hits, and what each has done. They are sorted by their victims' ranges, so that the
// ranges can take theirs in parallel, each in the order in which they came.
struct HitsByRange {
  struct Landing {
    const Hit* hit;
    Fixed damage;
    bool kills = false;
  };

  std::vector<Landing> landings;
  std::vector<uint32_t> order;
  std::vector<uint32_t> starts;  // In `order`, by range. A game may strike a spare row too.

  explicit HitsByRange(const Setup& setup) : starts(setup.ranges() + 2) {}

  void Sort(const Events<Hit>& hits) {
    landings.clear();
    std::ranges::fill(starts, 0);
    hits.ForEach([&](const Hit& hit) {
      landings.push_back({&hit});
      ++starts[hit.blow.victim / AgentRange::kSize + 2];
    });
    for (size_t range = 1; range < starts.size(); ++range) starts[range] += starts[range - 1];
    order.resize(landings.size());
    for (uint32_t i = 0; i < landings.size(); ++i)
      order[starts[landings[i].hit->blow.victim / AgentRange::kSize + 1]++] = i;
  }

  std::span<const uint32_t> Of(uint32_t range) const {
    return std::span(order).subspan(starts[range], starts[range + 1] - starts[range]);
  }
};

void SortHits(const Events<Hit>& hits, HitsByRange& sorted) { sorted.Sort(hits); }

// Every blow of the tick lands before anyone dies, so two agents can kill each other.
void LandHits(const Pack& pack, const AnimationSets& sets, Clock clock, AgentRange range,
              HitsByRange& hits, Agents& agents, Vitals& vitals, Skills& skills,
              TreeMemory& tree_memory, Animations& animations, RenderInputs& inputs) {
  const auto prefetch = [&](uint32_t number) {
    const uint32_t victim = hits.landings[number].hit->blow.victim;
    Prefetch(vitals.health[victim], inputs.glow[victim], tree_memory.woken[victim],
             skills.cast[victim]);
    PrefetchMontage(victim, animations);
  };
  ForEachPrefetched(hits.Of(range.first / AgentRange::kSize), prefetch, [&](uint32_t number) {
    auto& [hit, damage, kills] = hits.landings[number];
    const uint32_t victim = hit->blow.victim;
    Fixed& health = vitals.health[victim];
    if (health == 0_fx || (agents.status[victim] & status::kInvulnerable) != 0) return;
    damage = Fixed::FromRaw(std::min<int64_t>(health.raw, hit->damage));
    if (damage <= 0_fx) return;
    health -= damage;
    kills = health == 0_fx;
    if (hit->blow.delivery == Delivery::kDose) return;

    inputs.glow[victim] = 255;
    tree_memory.woken[victim] = 1;
    const Ref<Skill> skill = skills.cast[victim].skill;
    if (kills || (skill && !pack.skills[skill].interruptible)) return;
    skills.Cancel(victim, agents);
    if (!PlayMontage(sets.Of(agents.unit[victim]), clock.now, victim, {Category::kHit},
                     animations) &&
        skill) {
      StopMontage(victim, animations);
    }
  });
}

void TallyHits(const Pack& pack, const Agents& agents, const Squads& squads,
               const HitsByRange& hits, Match& match, Outbox<Death> deaths, Outbox<Wound> wounds) {
  const bool scripted = !pack.script.triggers.empty();
  for (const auto& [hit, damage, kills] : hits.landings) {
    if (damage <= 0_fx) continue;
    const Blow& blow = hit->blow;
    if (scripted) wounds.Post({blow.by, blow.victim, damage});
    if (blow.by.squad.index < squads.squads.size()) {
      Tally& tally =
          match.tallies[match.TallyRow(squads.squads[blow.by.squad].slot.index, blow.by.unit)];
      tally.damage += damage.raw;
      tally.kills += kills ? 1 : 0;
    }
    if (kills) deaths.Post({agents.id[blow.victim], blow.by});
  }
}

void ApplyHeals(const Pack& pack, const Agents& agents, const Events<Heal>& heals, Vitals& vitals) {
  heals.ForEach([&](const Heal& heal) {
    Fixed& health = vitals.health[heal.agent];
    if (health == 0_fx) return;
    health += Clamp(pack.units[agents.unit[heal.agent]].health - health, 0_fx, heal.health);
  });
}

}  // namespace

void RegisterDamage(Registry& registry) {
  registry.AddPart<Counters>();
  registry.AddPart<BlowBatches>(Scope::kWorld, SinceRules(2));
  registry.AddPart<HitsByRange>();
  registry.AddEvent<Blow>();
  registry.AddEvent<Hit>();
  registry.AddEvent<Wound>();
  registry.AddEvent<Heal>();
}

const SystemFunction kSortHits = SystemFunction::Of<&SortHits>();
const SystemFunction kLandHits = SystemFunction::Of<&LandHits>();
const SystemFunction kTallyHits = SystemFunction::Of<&TallyHits>();
const SystemFunction kApplyHeals = SystemFunction::Of<&ApplyHeals>();

}  // namespace phalanx
