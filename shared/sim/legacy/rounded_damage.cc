#include "sim/legacy/rounded_damage.h"

#include "sim/combat/damage_formula.h"
#include "sim/combat/effects.h"
#include "sim/combat/projectiles.h"
#include "sim/core/system.h"
#include "sim/root_motion/source_pool.h"

namespace phalanx::legacy {
namespace {

Fixed RoundedBoost(Fixed base, Fixed points, Fixed charge) {
  const int64_t factor = ((1_fx + points / 100) * (1_fx + charge)).raw;
  return Fixed::FromRaw(std::min<int64_t>(base.raw * factor / Fixed::kOne, INT32_MAX));
}

void ComputeDamage(const Pack& pack, const Counters& counters, const Agents& agents,
                   const Buffs& buffs, Clock clock, const Events<Blow>& blows, Outbox<Hit> hits) {
  blows.ForEach([&](const Blow& blow) {
    if (blow.delivery == Delivery::kDose) return hits.Post({blow, blow.damage.raw});
    const DamageTerms terms = RollDamageTerms(pack, counters, agents, buffs, clock.dice, blow);
    const Fixed factor = terms.counter * terms.critical;
    if (!terms.dodged)
      hits.Post({blow, int64_t{blow.damage.raw} * factor.raw / (100_fx + terms.armour).raw * 100});
  });
}

}  // namespace

const SystemFunction kApplyEffects = SystemFunction::Of<&ApplyEffects<RoundedBoost>>();
const SystemFunction kComputeDamage = SystemFunction::Of<&ComputeDamage>();

}  // namespace phalanx::legacy
