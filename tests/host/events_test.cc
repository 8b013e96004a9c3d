#include <gmock/gmock.h>

#include <map>

#include "sim/agents/agents.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

template <Audience kAudience>
struct Shout {
  AgentId agent;
  AgentId last;  // In the world, which is one that red does not see.

  void Describe(auto& f) const {
    f("agent", agent);
    f("last", last);
  }
};

// On three ticks running, so that one falls between two updates whatever their phase.
template <Audience kAudience>
void ShoutAloud(Clock clock, const Agents& agents, Outbox<Shout<kAudience>> shouts) {
  if (clock.now < Tick{150} || clock.now > Tick{152}) return;
  for (const AgentId agent : agents.id) shouts.Post({agent, agents.id[79]});
  shouts.Post({});
}

template <Audience kAudience>
void AddShout(Registry& registry, std::string_view name) {
  registry.AddEvent<Shout<kAudience>>(name, kAudience);
  registry.AddSystem<&ShoutAloud<kAudience>>("shouts", Step::kScripts);
}

TEST(Events, EachReachesItsAudienceOnceInBothModesOverAPoorLink) {
  Registry registry = StandardRegistry();
  registry.AddExtension("shouts", 1);
  AddShout<Audience::kSeen>(registry, "seen");
  AddShout<Audience::kTeam>(registry, "team");
  AddShout<Audience::kOwner>(registry, "owner");
  for (const ClientMode mode : {ClientMode::kLockstep, ClientMode::kStreamed}) {
    MatchRig rig(kStandoff, {}, 1, {.registry = &registry});
    rig.client_events = {"owner", "unknown", "team", "seen"};
    const MatchRig::Member& red = rig.Join({.mode = mode, .slot = "red-2"}, kPoor, registry);
    rig.client_events = {};
    const MatchRig::Member& deaf = rig.Join({.slot = "red-1"}, kPoor, registry);
    rig.Run(8s);

    std::map<std::string_view, int> told;
    for (const ReceivedEvent& event : red.events) {
      ++told[event.agent() ? event.type->name : "about nobody"];
      EXPECT_EQ(event.type->fields[1].Read(event.record.data()), AgentId::kNone);
    }
    // It owns 20 of its team's 41, and sees 20 of the enemy's 40.
    // An event about nobody has no owner or team, so only the kind for all who see it arrives.
    EXPECT_EQ(told,
              (std::map<std::string_view, int>{
                  {"seen", 3 * 61}, {"team", 3 * 41}, {"owner", 3 * 20}, {"about nobody", 3}}));
    EXPECT_TRUE(std::ranges::is_sorted(red.events, {}, &ReceivedEvent::tick));
    EXPECT_THAT(deaf.events, testing::IsEmpty());
  }
}

}  // namespace
}  // namespace phalanx
