// These records cross the wire and the C interface: add fields only at the end.

#include "sim/standard_events.h"

#include "sim/agents/squad_tactics.h"
#include "sim/animation/animation.h"
#include "sim/combat/damage.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

struct DeathRecord {
  AgentId victim;
  AgentId killer;

  void Describe(auto& f) const {
    f("victim", victim);
    f("killer", killer);
  }
};

struct NotifyRecord {
  AgentId agent;
  uint16_t kind = 0;
  uint16_t category = 0;

  void Describe(auto& f) const {
    f("agent", agent);
    f("kind", kind);
    f("category", category);
  }
};

struct HitRecord {
  AgentId victim;
  AgentId attacker;
  Fixed damage;

  void Describe(auto& f) const {
    f("victim", victim);
    f("attacker", attacker);
    f("damage", damage);
  }
};

struct CastRecord {
  AgentId caster;
  AgentId target;
  uint32_t skill = 0;

  void Describe(auto& f) const {
    f("caster", caster);
    f("target", target);
    f("skill", skill);
  }
};

struct SpawnRecord {
  AgentId agent;
  uint32_t unit = 0;

  void Describe(auto& f) const {
    f("agent", agent);
    f("unit", unit);
  }
};

// A squad's rout or rally. It is about the squad's first living member.
struct SquadRecord {
  AgentId member;

  void Describe(auto& f) const { f("member", member); }
};

template <class Event>
void GatherSquads(const State& state, std::vector<uint8_t>& records) {
  const Agents& agents = state.Get<Agents>();
  state.Get<Events<Event>>().ForEach([&](const Event& event) {
    for (const uint32_t row : state.Get<Squads>().squads[event.squad].members()) {
      if (agents.IsAlive(row)) return PublicEventType::Append(SquadRecord{agents.id[row]}, records);
    }
  });
}

template <class Record>
void PublishSinceRules2(std::string_view name, void (*gather)(const State&, std::vector<uint8_t>&),
                        Registry& registry) {
  PublicEventType type = PublicEventType::Of<Record>(name, Audience::kSeen, gather);
  type.rules = SinceRules(2);
  registry.Publish(type);
}

void GatherHits(const State& state, std::vector<uint8_t>& records) {
  const Agents& agents = state.Get<Agents>();
  state.Get<Events<Hit>>().ForEach([&](const Hit& hit) {
    if ((agents.status[hit.blow.victim] & status::kInvulnerable) != 0) return;
    const Fixed damage = Fixed::FromRaw(std::min<int64_t>(hit.damage, INT32_MAX));
    PublicEventType::Append(HitRecord{agents.id[hit.blow.victim], hit.blow.by.id, damage}, records);
  });
}

void GatherCasts(const State& state, std::vector<uint8_t>& records) {
  const Agents& agents = state.Get<Agents>();
  state.Get<Events<SkillStarted>>().ForEach([&](const SkillStarted& cast) {
    PublicEventType::Append(CastRecord{agents.id[cast.agent], cast.target, cast.skill.index},
                            records);
  });
}

void GatherSpawns(const State& state, std::vector<uint8_t>& records) {
  const Agents& agents = state.Get<Agents>();
  const Tick now = state.clock().now;
  for (uint32_t row = 0; row < state.setup().rows_in_use(); ++row) {
    if (agents.since[row] == now && agents.IsAlive(row))
      PublicEventType::Append(SpawnRecord{agents.id[row], agents.unit[row].index}, records);
  }
}

void GatherDeaths(const State& state, std::vector<uint8_t>& records) {
  state.Get<Events<Death>>().ForEach([&](const Death& death) {
    PublicEventType::Append(DeathRecord{death.victim, death.killer.id}, records);
  });
}

void GatherNotifies(const State& state, std::vector<uint8_t>& records) {
  const Agents& agents = state.Get<Agents>();
  state.Get<Events<Notify>>().ForEach([&](const Notify& notify) {
    const NotifyRecord record{agents.id[notify.agent], static_cast<uint16_t>(notify.kind),
                              static_cast<uint16_t>(notify.category)};
    PublicEventType::Append(record, records);
  });
}

}  // namespace

void PublishStandardEvents(Registry& registry) {
  registry.Publish(PublicEventType::Of<DeathRecord>("death", Audience::kSeen, GatherDeaths));
  registry.Publish(PublicEventType::Of<NotifyRecord>("notify", Audience::kSeen, GatherNotifies));
  PublishSinceRules2<SquadRecord>("rout", GatherSquads<SquadRouted>, registry);
  PublishSinceRules2<SquadRecord>("rally", GatherSquads<SquadRallied>, registry);
  PublishSinceRules2<HitRecord>("hit", GatherHits, registry);
  PublishSinceRules2<CastRecord>("cast", GatherCasts, registry);
  PublishSinceRules2<SpawnRecord>("spawn", GatherSpawns, registry);
}

}  // namespace phalanx
