// What protocol 2 gives a streamed client that protocol 1 does not.

#include <gmock/gmock.h>

#include <map>
#include <set>

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

// Two squads of one unit stand in each other's gaps, so no guess from positions can tell them
// apart.
constexpr const char* kInterleaved = R"(
fog = true
slot = [{ name = "blue-1", team = "blue" }, { name = "red-1", team = "red" },
        { name = "red-2", team = "red" }]
army = [
  { team = "blue", unit = "spearman", count = 20, at = [60, 30], order = "hold" },
  { team = "red", slot = "red-2", unit = "swordsman", count = 20, at = [30, 70], order = "hold" },
  { team = "red", slot = "red-1", unit = "swordsman", count = 30, at = [30, 30], spacing = 3, order = "hold" },
  { team = "red", slot = "red-1", unit = "swordsman", count = 30, at = [31.5, 31.5], spacing = 3, order = "hold" },
]
map = { size = [100, 100] }
)";

void ExpectTrueSquads(const World& world, const Client& client) {
  const std::vector<uint16_t> own = SquadsOf(world.state(), client.role().slot, {});
  const auto& positions = world.Get<Bodies>().position;
  int named = 0;
  for (const SeenAgent& agent : client.stream().Agents()) {
    const auto nearest = std::ranges::min_element(
        positions, {}, [&](Vec2 at) { return LengthSquared(at - agent.position); });
    const auto squad =
        std::ranges::find(own, world.Get<Agents>().squad[nearest - positions.begin()].index);
    ASSERT_EQ(client.SquadOf(agent.alias),
              squad != own.end() ? std::optional<uint16_t>(squad - own.begin()) : std::nullopt);
    named += squad != own.end() ? 1 : 0;
  }
  EXPECT_EQ(named, 60);
}

TEST(Protocol2, APlayerKnowsTheSquadOfItsOwnAgentsAndOfNoOthersThroughASplitAndAReconnect) {
  MatchRig rig(kInterleaved);
  MatchRig::Member& red = rig.Join({.slot = "red-1"}, kPoor);
  rig.Run(4s);
  ExpectTrueSquads(rig.world, *red.client);

  red->Order(SplitCommand(1, {0}, 10));
  rig.Run(8s);
  ASSERT_EQ(red->Squads().size(), 3);
  ExpectTrueSquads(rig.world, *red.client);

  red.frozen = true;
  rig.Run(11s);
  red.frozen = false;
  rig.Run(4s);
  ASSERT_EQ(red->counts().connections_lost, 1);
  ExpectTrueSquads(rig.world, *red.client);
}

TEST(Protocol2, AClientThatLosesAFifthOfItsPacketsGetsEveryProjectile) {
  MatchRig rig(kRout, {.min_players = 3});
  const LinkConditions lossy = {.delay = 20ms, .loss = 0.2};
  rig.Join({.spectate = true});
  rig.Join({.spectate = true}, lossy);
  rig.client_protocols = {1, 1};
  rig.Join({.spectate = true}, lossy);
  std::array<std::set<std::tuple<Tick, Fixed, Fixed>>, 3> shots;
  while (!rig.members[1]->is_over()) {
    rig.Run(20ms);
    for (size_t i = 0; i < shots.size(); ++i) {
      for (const Shot& shot : rig.members[i]->shots())
        shots[i].emplace(shot.start, shot.from.x, shot.from.y);
    }
  }
  ASSERT_GT(shots[0].size(), 50);
  EXPECT_EQ(shots[1], shots[0]);
  EXPECT_LT(shots[2].size(), shots[0].size()) << "protocol 1 shows that the link did lose some";
  EXPECT_GT(rig.host->counts().streams.repairs, 0);
}

TEST(Protocol2, AfterAnOutageTooLongToRepairTheViewIsSentAfresh) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join({.slot = "red-1"});
  rig.Run(2s);
  red->Order(MoveCommand(0, {0}, {30_fx, 40_fx}));
  rig.Run(100ms);
  rig.network.SetConditions(red.address, {.partitioned = true});
  rig.Run(5s);
  rig.network.SetConditions(red.address, {});
  rig.host->SetPaused(true);
  rig.Run(2s);
  EXPECT_EQ(rig.host->counts().streams.restarts, 1);
  EXPECT_EQ(red->counts().connections_lost, 0);
  ExpectViewOf(rig.world, *red.client);
}

TEST(Protocol2, AClientThatHasStoppedAnsweringIsSentNoMoreRegions) {
  MatchRig rig(kRout, {.min_players = 1});
  MatchRig::Member& watcher = rig.Join({.spectate = true});
  rig.Run(2s);
  rig.network.SetConditions(watcher.address, {.partitioned = true});
  rig.Run(1200ms);
  const uint64_t repairs = rig.host->counts().streams.repairs;
  ASSERT_GT(repairs, 0);
  rig.Run(4s);
  EXPECT_EQ(rig.host->counts().streams.repairs, repairs);
  EXPECT_EQ(rig.host->counts().streams.restarts, 0);
  rig.network.SetConditions(watcher.address, {});
  rig.Run(1s);
  EXPECT_LE(rig.world.tick() - watcher->tick(), 3);
}

struct Cheer {
  AgentId agent;

  void Describe(auto& f) const { f("agent", agent); }
};

void CheerTenTimes(Clock clock, const Agents& agents, Outbox<Cheer> cheers) {
  for (int i = 0; i < 10 && clock.now == Tick{150}; ++i) {
    for (const AgentId agent : agents.id) cheers.Post({agent});
  }
}

TEST(Protocol2, ABurstOfEventsThatIsPastOneUpdatesShareArrivesWhole) {
  Registry registry = StandardRegistry();
  registry.AddExtension("cheers", 1);
  registry.AddEvent<Cheer>("cheer", Audience::kSeen);
  registry.AddSystem<&CheerTenTimes>("cheers", Step::kScripts);
  MatchRig rig(kStandoff, {}, 1, {.registry = &registry});
  rig.client_events = {"cheer"};
  rig.Join({.spectate = true}, kPoor, registry);
  rig.client_protocols = {1, 1};
  rig.Join({.spectate = true}, kPoor, registry);
  rig.Run(8s);
  EXPECT_EQ(rig.members[0].events.size(), 10 * 81);
  EXPECT_LT(rig.members[1].events.size(), 10 * 81);
}

TEST(Protocol2, AWatcherOfManySquadsKeepsThemAllAndHasTheNearOnesFresh) {
  std::string scenario = "map = { size = [100, 1500] }\narmy = [";
  for (int squad = 0; squad < 140; ++squad) {
    scenario += "{ team = 'red', unit = 'swordsman', count = 2, order = 'hold', at = [20, " +
                std::to_string(10 + 10 * squad) + "] },";
  }
  MatchRig rig(scenario + "]");
  MatchRig::Member& watcher = rig.Join({.spectate = true});
  MatchRig::Member& player = rig.Join(Lockstep());
  watcher->Look({{20_fx, 10_fx}, 30_fx});
  rig.Run(2s);
  player->Order(MoveCommand(0, {0}, {90_fx, 10_fx}));
  player->Order(MoveCommand(0, {139}, {90_fx, 1400_fx}));
  rig.Run(5s);
  ASSERT_EQ(watcher->Squads().size(), 140);
  EXPECT_GT(watcher->Squads()[0].centre.x, 25_fx);
  EXPECT_LT(watcher->Squads()[139].centre.x, 22_fx);
  rig.Run(6s);
  EXPECT_GT(watcher->Squads()[139].centre.x, 25_fx);
}

TEST(Protocol2, AServerTakesNoMoreThanItsMostClients) {
  MatchRig rig(kStandoff, {.max_clients = 2});
  for (int i = 0; i < 3; ++i) rig.Join({.spectate = true});
  rig.Run(17s);
  EXPECT_EQ(rig.host->counts().clients, 2);
  EXPECT_EQ(rig.members[2]->error(), "the server is full");
}

}  // namespace
}  // namespace phalanx
