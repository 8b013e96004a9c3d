#include "sim/combat/vitals.h"

#include "sim/anim/montage.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/skills.h"
#include "sim/match/match.h"
#include "sim/match/spawn.h"
#include "sim/motion/bodies.h"
#include "sim/motion/source_pool.h"
#include "sim/pack/pack.h"
#include "sim/registry.h"

namespace phalanx {
namespace {

// Agents regain resource in blocks, five times a second.
constexpr Fixed kRegenerationPeriod = 0.2_fx;

void FillVitals(const Pack& pack, AgentRange range, const Agents& agents, Vitals& vitals) {
  for (const uint32_t row : range) {
    vitals.health[row] = pack.units[agents.unit[row]].health;
    vitals.resource[row] = pack.units[agents.unit[row]].resource;
  }
}

// A hero's turn cannot depend on its row, which its client does not share, so all have the same.
void Regenerate(const Pack& pack, Clock clock, AgentRange range, const Agents& agents,
                Vitals& vitals) {
  if (!clock.Every(kRegenerationPeriod, 0)) return;
  const int32_t ticks = clock.rate.Period(kRegenerationPeriod);
  for (const uint32_t row : range) {
    if (!agents.IsAlive(row)) continue;
    const Unit& unit = pack.units[agents.unit[row]];
    if (vitals.resource[row] >= unit.resource) continue;
    vitals.resource[row] = Min(unit.resource, vitals.resource[row] + Scale(unit.regeneration, ticks,
                                                                           clock.rate.per_second));
  }
}

Tally& TallyOf(uint32_t row, const Agents& agents, const Squads& squads, Match& match) {
  return match
      .tallies[match.TallyRow(squads.squads[agents.squad[row]].slot.index, agents.unit[row])];
}

// Every blow of the tick lands before anyone dies, so two agents can kill each other.
void LandBlows(const Pack& pack, const AnimationSets& sets, const Squads& squads, Clock clock,
               const Events<Blow>& blows, Agents& agents, Vitals& vitals, Skills& skills,
               Animations& animations, RenderInputs& inputs, Match& match, Outbox<Death> deaths) {
  blows.ForEach([&](const Blow& blow) {
    const uint32_t victim = blow.victim;
    Fixed& health = vitals.health[victim];
    if (health == 0_fx || (agents.status[victim] & status::kInvulnerable) != 0) return;
    const Fixed armour = pack.units[agents.unit[victim]].armour;
    const Fixed damage = Min(health, Scale(blow.damage, (100_fx).raw, (100_fx + armour).raw));
    health -= damage;
    TallyOf(blow.attacker, agents, squads, match).damage += damage.raw;
    inputs.glow[victim] = 255;
    if (health == 0_fx) {
      ++TallyOf(blow.attacker, agents, squads, match).kills;
      deaths.Post({agents.id[victim], agents.id[blow.attacker]});
      return;
    }
    const Ref<Skill> skill = skills.cast[victim].skill;
    if (skill && !pack.skills[skill].interruptible) return;
    skills.Cancel(victim, agents);
    if (!PlayMontage(sets.Of(agents.unit[victim]), clock.now, victim, {Category::kHit},
                     animations) &&
        skill) {
      StopMontage(victim, animations);
    }
  });
}

void Die(const Pack& pack, const AnimationSets& sets, const Squads& squads, const Bodies& bodies,
         Clock clock, const Events<Death>& deaths, Agents& agents, Skills& skills, Intents& intents,
         Animations& animations, Sources& sources, Match& match, Outbox<SourceEnded> ended) {
  deaths.ForEach([&](const Death& death) {
    const uint32_t row = death.victim.index();
    agents.life[row] = Life::kDying;
    agents.since[row] = clock.now;
    skills.Cancel(row, agents);
    intents.Stand(row, bodies.yaw[row], Stance::kIdle);
    sources.End(row, {}, SourceEnd::kOwnerDied, ended);
    if (!PlayMontage(sets.Of(agents.unit[row]), clock.now, row, {Category::kDeath}, animations)) {
      StopMontage(row, animations);
    }
    ++TallyOf(row, agents, squads, match).losses;
    --match.alive[agents.team[row]];
    const Squad& squad = squads.squads[agents.squad[row]];
    const Fixed respawn = pack.slots[squad.slot].respawn;
    if (squad.is_hero && respawn != 0_fx)
      match.seats[squad.slot.index].respawn_due = clock.After(respawn);
  });
}

void RemoveCorpses(State& state, const Rules& rules, Clock clock, AgentRange range,
                   const Agents& agents) {
  const int32_t ticks = clock.rate.Ticks(rules.corpse_seconds);
  const Life* life = agents.life.data();
  const Life* last = life + range.last;
  for (const Life* dying = life + range.first;
       (dying = std::find(dying, last, Life::kDying)) != last; ++dying) {
    const auto row = static_cast<uint32_t>(dying - life);
    if (clock.now - agents.since[row] > ticks) ClearRow(state, row);
  }
}

}  // namespace

void Vitals::Declare(ColumnList& columns) {
  columns.Add("health", health, Rows::kAgents, Audience::kSeen).Range(0_fx, 30000_fx);
  columns.Add("resource", resource, Rows::kAgents, Audience::kOwner).Range(0_fx, 30000_fx);
}

Failure Vitals::Check(const State& state) const {
  for (uint32_t row = 0; const Life life : state.Get<Agents>().life) {
    if ((life == Life::kAlive) != (health[row] != 0_fx)) {
      return "agent " + std::to_string(row) + " has a health that does not fit its life";
    }
    ++row;
  }
  return std::nullopt;
}

void Vitals::Register(Registry& registry) {
  registry.AddPart<Vitals>(Scope::kHero);
  registry.AddEvent<Blow>();
  registry.AddEvent<Death>();
  registry.AddSystem<&FillVitals>("damage", Step::kSpawn);
  registry.AddSystem<&Regenerate>("skills", Step::kSkills, Scope::kHero);
  registry.AddSystem<&LandBlows>("damage", Step::kDamage);
  registry.AddSystem<&Die>("damage", Step::kDamage);
  registry.AddSystem<&ApplySourceRequests>("sources", Step::kDamage, Scope::kHero);
  registry.AddSystem<&RemoveCorpses>("damage", Step::kDamage);
}

}  // namespace phalanx
