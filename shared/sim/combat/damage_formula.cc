#include "sim/combat/damage_formula.h"

#include "sim/combat/direction.h"
#include "sim/core/system.h"

namespace phalanx {
namespace {

constexpr Purpose kDodge("dodge");
constexpr Purpose kCritical("critical");
constexpr uint64_t kDecimalOne = 10'000;

// A Fixed is within 0.00001 of the number that a designer wrote, so this recovers that number, in
// ten-thousandths, if it had up to four decimals. Anything negative counts as zero.
uint64_t ToDecimal(Fixed value) {
  return (static_cast<uint64_t>(std::max(value.raw, 0)) * kDecimalOne + Fixed::kOne / 2) /
         Fixed::kOne;
}

void ComputeDamage(const Pack& pack, const Machine& machine, const Counters& counters,
                   const Agents& agents, const Buffs& buffs, const Bodies& bodies,
                   const Squads& squads, const SquadTactics& tactics, Clock clock,
                   const Events<Blow>& blows, BlowBatches& batches, Outbox<Hit> hits) {
  const Facings facings{pack, agents, bodies, squads, tactics};
  const auto prefetch = [&](const Blow& blow) {
    Prefetch(agents.squad[blow.victim], bodies.yaw[blow.victim]);
  };
  const auto compute = [&](std::span<const Blow> batch, Outbox<Hit> out) {
    ForEachPrefetched(batch, prefetch, [&](const Blow& blow) {
      const DamageTerms terms = RollDamageTerms(pack, counters, agents, buffs, clock.dice, blow);
      if (terms.dodged) return;
      const bool by_hand = blow.reach == Reach::kByHand;
      const Arc arc = by_hand ? facings.ArcOf(blow.victim, blow.from) : Arc::kFront;
      const Fixed factor = by_hand ? facings.FactorOf(blow, arc) : 1_fx;
      const Fixed damage =
          factor == 1_fx ? blow.damage : ExactBoost(blow.damage, {}, factor - 1_fx);
      out.Post({blow, ExactDamage(damage, terms), arc});
    });
  };
  batches.Run(machine, blows, compute, hits);
}

}  // namespace

Counters::Counters(const Setup& setup) : of_attacker_(setup.pack.units.size()) {
  for (const Counter& counter : setup.pack.counters)
    of_attacker_[counter.attacker.index].push_back(counter);
}

// If a pair has several rows, the last one counts, as it is a mod's.
Fixed Counters::Factor(Ref<Unit> attacker, Ref<Unit> defender) const {
  Fixed factor = 1_fx;
  for (const Counter& counter : of_attacker_[attacker.index]) {
    if (counter.defender == defender) factor = counter.factor;
  }
  return factor;
}

DamageTerms RollDamageTerms(const Pack& pack, const Counters& counters, const Agents& agents,
                            const Buffs& buffs, Dice dice, const Blow& blow) {
  if (blow.delivery == Delivery::kDose) return {};
  const Settings& settings = pack.settings[0];
  const Author victim = AuthorOf(agents, blow.victim);
  const auto points = [&](const Author& who, Attribute attribute) {
    return buffs.PointsOf(pack, agents, who, attribute);
  };
  const Fixed dodge_chance = Min(settings.dodge_limit, points(victim, Attribute::kAgility) / 200);
  if (blow.delivery == Delivery::kAimed &&
      dice.Fraction(victim.id.raw, kDodge, blow.by.id.raw) < dodge_chance)
    return {.dodged = true};
  const bool critical = dice.Fraction(blow.by.id.raw, kCritical, victim.id.raw) <
                        points(blow.by, Attribute::kLuck) / 100;
  return {
      .counter = counters.Factor(blow.by.unit, victim.unit),
      .critical = critical ? settings.critical_factor : 1_fx,
      .armour = Max(0_fx, pack.units[victim.unit].armour + points(victim, Attribute::kVitality))};
}

// The dividend is at most 2^28.3 * 2^21 * 2^14, which fits 64 bits.
int64_t ExactDamage(Fixed damage, const DamageTerms& terms) {
  const uint64_t factor = ToDecimal(terms.counter) * ToDecimal(terms.critical) / kDecimalOne;
  const uint64_t dividend = ToDecimal(damage) * factor * (Fixed::kOne / 4);
  const uint64_t divisor = ToDecimal(100_fx + terms.armour) * (100 / 4);
  return static_cast<int64_t>((dividend + divisor - 1) / divisor);
}

Fixed ExactBoost(Fixed base, Fixed points, Fixed charge) {
  const uint64_t boosted = ToDecimal(base) * ToDecimal(100_fx + points) / (100 * kDecimalOne);
  const uint64_t charged = boosted * ToDecimal(1_fx + charge) / kDecimalOne;
  const uint64_t raw = (charged * Fixed::kOne + kDecimalOne / 2) / kDecimalOne;
  return Fixed::FromRaw(static_cast<int64_t>(std::min<uint64_t>(raw, INT32_MAX)));
}

const SystemFunction kComputeDamage = SystemFunction::Of<&ComputeDamage>();

}  // namespace phalanx
