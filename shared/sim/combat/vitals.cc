#include "sim/combat/vitals.h"

#include "sim/agents/bodies.h"
#include "sim/agents/rows.h"
#include "sim/agents/squads.h"
#include "sim/animation/montage.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/skills.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/selection.h"
#include "sim/root_motion/source_pool.h"

namespace phalanx {
namespace {

constexpr Fixed kRegenerationPeriod = 0.2_fx;

void FillVitals(const Pack& pack, AgentRange range, const Agents& agents, Vitals& vitals) {
  for (const uint32_t row : range) {
    vitals.health[row] = pack.units[agents.unit[row]].health;
    vitals.resource[row] = pack.units[agents.unit[row]].resource;
  }
}

// A hero's turn cannot depend on its row, which differs on a predicting client, so all heroes
// regenerate on the same tick.
void Regenerate(const Pack& pack, Clock clock, AgentRange range, const Agents& agents,
                Vitals& vitals) {
  if (!clock.Every(kRegenerationPeriod, 0)) return;
  const int32_t ticks = clock.rate.Period(kRegenerationPeriod);
  ForEachUnitRun(agents, range, [&](AgentRange run, Ref<Unit> ref) {
    const Unit& unit = pack.units[ref];
    const Fixed gain = Scale(unit.regeneration, ticks, clock.rate.per_second);
    if (gain == 0_fx) return;
    for (const uint32_t row : run) {
      if (agents.IsAlive(row) && vitals.resource[row] < unit.resource)
        vitals.resource[row] = Min(unit.resource, vitals.resource[row] + gain);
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
    --match.alive[agents.team[row]];
    const Squad& squad = squads.squads[agents.squad[row]];
    ++match.tallies[match.TallyRow(squad.slot.index, agents.unit[row])].losses;
    const Fixed respawn = pack.slots[squad.slot].respawn;
    if (squad.is_hero && respawn != 0_fx)
      match.seats[squad.slot.index].respawn_due = clock.After(respawn);
  });
}

// It takes the whole State, as it resets a row in every column.
void RemoveCorpses(State& state, const Rules& rules, Clock clock, AgentRange range,
                   const Agents& agents) {
  const int32_t ticks = clock.rate.Ticks(rules.corpse_seconds);
  for (const uint32_t row :
       Selection(range, [&](size_t at) { return agents.life[at] == Life::kDying; })) {
    if (clock.now - agents.since[row] > ticks) ClearRow(state, row);
  }
}

}  // namespace

void Vitals::Declare(ColumnList& columns) {
  columns.Add("health", health, Rows::kAgents, Audience::kSeen)
      .Range(0_fx, 30000_fx)
      .HashedOnEveryTick();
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
  registry.AddEvent<Death>();
}

const SystemFunction kFillVitals = SystemFunction::Of<&FillVitals>();
const SystemFunction kRegenerate = SystemFunction::Of<&Regenerate>();
const SystemFunction kDie = SystemFunction::Of<&Die>();
const SystemFunction kRemoveCorpses = SystemFunction::Of<&RemoveCorpses>();

}  // namespace phalanx
