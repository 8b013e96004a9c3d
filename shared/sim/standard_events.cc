// These records cross the wire and the C interface: add fields only at the end.

#include "sim/standard_events.h"

#include "sim/agents/squad_tactics.h"
#include "sim/animation/animation.h"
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

template <class Event>
void PublishSquadEvent(std::string_view name, Registry& registry) {
  PublicEventType type =
      PublicEventType::Of<SquadRecord>(name, Audience::kSeen, GatherSquads<Event>);
  type.rules = SinceRules(2);
  registry.Publish(type);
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
  PublishSquadEvent<SquadRouted>("rout", registry);
  PublishSquadEvent<SquadRallied>("rally", registry);
}

}  // namespace phalanx
