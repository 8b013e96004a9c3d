#include "sim/combat/damage.h"

#include "sim/ai/minds.h"
#include "sim/anim/montage.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/buffs.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/match/match.h"
#include "sim/match/squads.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"

namespace phalanx {
namespace {

constexpr Purpose kDodge("dodge");
constexpr Purpose kCritical("critical");

// The counters table, by attacker.
class Counters {
 public:
  explicit Counters(const Setup& setup) : of_attacker_(setup.pack.units.size()) {
    for (const Counter& counter : setup.pack.counters)
      of_attacker_[counter.attacker.index].push_back(counter);
  }

  // If a pair has several rows, the last one counts, as it is a mod's.
  Fixed Factor(Ref<Unit> attacker, Ref<Unit> defender) const {
    Fixed factor = 1_fx;
    for (const Counter& counter : of_attacker_[attacker.index]) {
      if (counter.defender == defender) factor = counter.factor;
    }
    return factor;
  }

 private:
  std::vector<std::vector<Counter>> of_attacker_;
};

struct Referee {
  const Pack& pack;
  const Rules& rules;
  const Counters& counters;
  const Agents& agents;
  const Buffs& buffs;
  Dice dice;

  // The damage formula, in 65536ths: a blow's factors can multiply past what a Fixed holds.
  int64_t DamageOf(const Blow& blow) const {
    if (blow.delivery == Delivery::kDose) return blow.damage.raw;
    const Author victim = AuthorOf(agents, blow.victim);
    const auto points = [&](const Author& who, Attribute attribute) {
      return buffs.PointsOf(pack, agents, who, attribute);
    };
    const Fixed dodged = Min(rules.most_dodged, points(victim, Attribute::kAgility) / 200);
    if (blow.delivery == Delivery::kAimed &&
        dice.Fraction(victim.id.raw, kDodge, blow.by.id.raw) < dodged)
      return 0;
    Fixed factor = counters.Factor(blow.by.unit, victim.unit);
    if (dice.Fraction(blow.by.id.raw, kCritical, victim.id.raw) <
        points(blow.by, Attribute::kLuck) / 100) {
      factor = factor * rules.critical_factor;
    }
    const Fixed armour =
        Max(0_fx, pack.units[victim.unit].armour + points(victim, Attribute::kVitality));
    return int64_t{blow.damage.raw} * factor.raw / (100_fx + armour).raw * 100;
  }
};

// Every blow of the tick lands before anyone dies, so two agents can kill each other.
void LandBlows(const Pack& pack, const Rules& rules, const Counters& counters,
               const AnimationSets& sets, const Squads& squads, const Buffs& buffs, Clock clock,
               const Events<Blow>& blows, Agents& agents, Vitals& vitals, Skills& skills,
               Minds& minds, Animations& animations, RenderInputs& inputs, Match& match,
               Outbox<Death> deaths, Outbox<Wound> wounds) {
  const bool scripted = !pack.script.triggers.empty();
  const Referee referee{pack, rules, counters, agents, buffs, clock.dice};
  blows.ForEach([&](const Blow& blow) {
    const uint32_t victim = blow.victim;
    Fixed& health = vitals.health[victim];
    if (health == 0_fx || (agents.status[victim] & status::kInvulnerable) != 0) return;
    const Fixed damage = Fixed::FromRaw(std::min<int64_t>(health.raw, referee.DamageOf(blow)));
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
    minds.woken[victim] = 1;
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
  registry.AddEvent<Wound>();
  registry.AddEvent<Heal>();
  registry.AddSystem<&LandBlows>("damage", Step::kDamage);
  registry.AddSystem<&ApplyHeals>("damage", Step::kDamage, Scope::kHero);
}

}  // namespace phalanx
