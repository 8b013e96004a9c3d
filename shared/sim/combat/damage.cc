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

// Every blow of the tick lands before anyone dies, so two agents can kill each other.
void LandHits(const Pack& pack, const AnimationSets& sets, const Squads& squads, Clock clock,
              const Events<Hit>& hits, Agents& agents, Vitals& vitals, Skills& skills,
              TreeMemory& tree_memory, Animations& animations, RenderInputs& inputs, Match& match,
              Outbox<Death> deaths, Outbox<Wound> wounds) {
  const bool scripted = !pack.script.triggers.empty();
  const auto prefetch = [&](const Hit& hit) {
    const uint32_t victim = hit.blow.victim;
    Prefetch(vitals.health[victim], inputs.glow[victim], tree_memory.woken[victim],
             skills.cast[victim]);
    PrefetchMontage(victim, animations);
  };
  hits.ForEach(prefetch, [&](const Hit& hit) {
    const Blow& blow = hit.blow;
    const uint32_t victim = blow.victim;
    Fixed& health = vitals.health[victim];
    if (health == 0_fx || (agents.status[victim] & status::kInvulnerable) != 0) return;
    const Fixed damage = Fixed::FromRaw(std::min<int64_t>(health.raw, hit.damage));
    if (damage <= 0_fx) return;
    health -= damage;
    if (scripted) wounds.Post({blow.by, victim, damage});
    if (blow.by.squad.index < squads.squads.size()) {
      Tally& tally =
          match.tallies[match.TallyRow(squads.squads[blow.by.squad].slot.index, blow.by.unit)];
      tally.damage += damage.raw;
      tally.kills += health == 0_fx ? 1 : 0;
    }
    if (health == 0_fx) deaths.Post({agents.id[victim], blow.by});
    if (blow.delivery == Delivery::kDose) return;

    inputs.glow[victim] = 255;
    tree_memory.woken[victim] = 1;
    const Ref<Skill> skill = skills.cast[victim].skill;
    if (health == 0_fx || (skill && !pack.skills[skill].interruptible)) return;
    skills.Cancel(victim, agents);
    if (!PlayMontage(sets.Of(agents.unit[victim]), clock.now, victim, {Category::kHit},
                     animations) &&
        skill) {
      StopMontage(victim, animations);
    }
  });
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
  registry.AddEvent<Blow>();
  registry.AddEvent<Hit>();
  registry.AddEvent<Wound>();
  registry.AddEvent<Heal>();
}

const SystemFunction kLandHits = SystemFunction::Of<&LandHits>();
const SystemFunction kApplyHeals = SystemFunction::Of<&ApplyHeals>();

}  // namespace phalanx
