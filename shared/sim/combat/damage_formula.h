#pragma once

#include <vector>

#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/core/event_batches.h"

namespace phalanx {

// The counters table, indexed by attacker.
class Counters {
 public:
  explicit Counters(const Setup& setup);

  Fixed Factor(Ref<Unit> attacker, Ref<Unit> defender) const;

 private:
  std::vector<std::vector<Counter>> of_attacker_;
};

// What multiplies and divides one blow, once its dice are rolled.
struct DamageTerms {
  bool dodged = false;
  Fixed counter = 1_fx;
  Fixed critical = 1_fx;
  Fixed armour;
};

DamageTerms RollDamageTerms(const Pack& pack, const Counters& counters, const Agents& agents,
                            const Buffs& buffs, Dice dice, const Blow& blow);

// damage * counter * critical * 100 / (100 + armour), in 65536ths, as it can pass what a Fixed
// holds. It is computed in decimals and rounded up once, so blows that add up to a health on paper
// kill.
int64_t ExactDamage(Fixed damage, const DamageTerms& terms);

// An effect's damage or healing, with 1% more for each attribute point and `charge` as a share
// more.
Fixed ExactBoost(Fixed base, Fixed points, Fixed charge);

using BlowBatches = EventBatches<Blow, Hit>;

// Turns each Blow into a Hit.
extern const SystemFunction kComputeDamage;

}  // namespace phalanx
