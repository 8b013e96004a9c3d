#include <gmock/gmock.h>

#include <initializer_list>

#include "sim/combat/vitals.h"
#include "sim/core/registry.h"
#include "stream/visible_agents.h"
#include "tests/host/fixtures.h"
#include "tests/host/relay_rig.h"

namespace phalanx {
namespace {

using testing::HasSubstr;

void RunAll(
    MatchRig& origin, std::initializer_list<RelayRig*> relays, NetTime duration,
    const std::function<void()>& after_step = [] {}) {
  for (const NetTime end = origin.now() + duration; origin.now() < end;) {
    origin.Run(5ms);
    for (RelayRig* relay : relays) relay->Step();
    after_step();
  }
}

void ExpectSpectatorSees(const World& world, const Client& client) {
  ASSERT_EQ(client.tick(), world.tick());
  EXPECT_EQ(client.counts().connections_lost, 0);
  EXPECT_EQ(client.counts().desyncs, 0);
  if (client.role().lockstep) {
    EXPECT_EQ(client.world()->hash(), world.hash());
    return;
  }
  const std::vector<SeenAgent> seen = client.stream().Agents();
  const std::vector<AgentSample> all = CollectVisible(world.state(), std::nullopt);
  EXPECT_EQ(seen.size(), all.size());
  for (const AgentSample& truth : all) {
    ASSERT_TRUE(std::ranges::any_of(seen, [&](const SeenAgent& agent) {
      return agent.team == truth.team && Within(agent.position - truth.position, kCoarseError);
    }));
  }
}

void WatchInBothModes(RelayRig& relay) {
  for (const ClientMode mode : {ClientMode::kStreamed, ClientMode::kLockstep})
    relay.Watch(mode, kPoor);
}

TEST(Relay, AChainHandsOnTheMatchItsPausesAndItsResultToBothKindsOfSpectator) {
  MatchRig origin(kRout, {.min_players = 1});
  RelayRig first(origin, {.link = kPoor});
  RelayRig second(first, {.delay = 2s, .link = kPoor});
  for (RelayRig* relay : {&first, &second}) WatchInBothModes(*relay);
  RunAll(origin, {&first, &second}, 10s);
  EXPECT_EQ(origin.host->phase(), Phase::kLobby) << "a relay is no player";
  EXPECT_EQ(origin.host->counts().relays, 1);

  origin.Join({.slot = "red-1"}).auto_player.emplace(1, 100_fx);
  RunAll(origin, {&first, &second}, 5s);
  ASSERT_TRUE(origin.host->SetPaused(true));
  RunAll(origin, {&first, &second}, 4s);
  EXPECT_EQ(second.follower.phase(), Phase::kPaused);
  ExpectSpectatorSees(origin.world, *second.spectators[0].client);
  origin.host->SetPaused(false);
  RunAll(origin, {&first, &second}, 60s);

  ASSERT_TRUE(origin.world.ended());
  for (RelayRig* relay : {&first, &second}) {
    for (RelayRig::Spectator& spectator : relay->spectators) {
      ASSERT_EQ(spectator->state(), ClientState::kFinished) << spectator->error();
      EXPECT_EQ(spectator->result()->winner, origin.members[0]->result()->winner);
      EXPECT_THAT(spectator.notices,
                  testing::ElementsAre("the match is paused", "the match goes on"));
      ExpectSpectatorSees(origin.world, *spectator.client);
    }
  }
}

TEST(Relay, WithADelayNothingIsNewerThanThatFromTheFirstSnapshotToTheResult) {
  MatchRig origin(kStandoff, {.last_tick = {900}});
  origin.Run(5s);
  RelayRig relay(origin, {.delay = 3s});
  WatchInBothModes(relay);
  std::deque<Tick> past(600, Tick{});  // The origin's ticks over the last 3 s.
  const auto check = [&] {
    past.push_back(origin.world.tick());
    past.pop_front();
    // The gateway, the map and the status all show this world and its phase.
    if (relay.follower.world() == nullptr) return;
    ASSERT_LE(relay.world().tick(), past.front());
    ASSERT_TRUE(relay.follower.phase() != Phase::kEnded || past.front() == Tick{900});
    for (RelayRig::Spectator& spectator : relay.spectators)
      ASSERT_LE(spectator->tick(), past.front());
  };
  RunAll(origin, {&relay}, 3s, check);
  EXPECT_EQ(relay.follower.world(), nullptr);
  RunAll(origin, {&relay}, 3s, check);
  EXPECT_EQ(origin.world.tick() - relay.world().tick(), 90);

  // The snapshot that comes with a new connection waits too, as does one for a late spectator.
  origin.network.SetConditions(relay.address, {.partitioned = true});
  RunAll(origin, {&relay}, 11s, check);
  origin.network.SetConditions(relay.address, {});
  relay.Watch(ClientMode::kLockstep);
  RunAll(origin, {&relay}, 15s, check);
  EXPECT_EQ(relay.follower.upstream().reconnects(), 1);
  for (RelayRig::Spectator& spectator : relay.spectators) {
    EXPECT_EQ(spectator->state(), ClientState::kFinished);
    ExpectSpectatorSees(origin.world, *spectator.client);
  }
}

TEST(Relay, AfterADesyncItRepairsItselfAndThoseBehindItWithoutLosingAClient) {
  MatchRig origin(kStandoff);
  RelayRig first(origin, {});
  RelayRig second(first, {.delay = 1s});
  for (RelayRig* relay : {&first, &second}) WatchInBothModes(*relay);
  RunAll(origin, {&first, &second}, 6s);
  const_cast<World&>(first.world()).mutable_state().Get<Vitals>().health[3] -= 1_fx;
  RunAll(origin, {&first, &second}, 6s);
  origin.host->SetPaused(true);
  RunAll(origin, {&first, &second}, 3s);
  EXPECT_EQ(first.follower.desyncs(), 1);
  EXPECT_EQ(second.follower.desyncs(), 0) << "a wrong tick is never handed on";
  for (RelayRig* relay : {&first, &second}) {
    for (RelayRig::Spectator& spectator : relay->spectators)
      ExpectSpectatorSees(origin.world, *spectator.client);
  }
}

TEST(Relay, ItHandsOnArtThatItNeverParses) {
  const auto store = std::make_shared<PackStore>();
  const std::vector<uint8_t> art(100'000, 7);
  const uint64_t hash = store->Keep(art);
  MatchRig origin(kStandoff, {.art = {hash, 12345}, .art_store = store});
  RelayRig relay(origin, {.link = kPoor});
  RunAll(origin, {&relay}, 8s);
  ASSERT_TRUE(relay.gateway);
  EXPECT_THAT(relay.options.art, testing::ElementsAre(hash, 12345));
  EXPECT_EQ(relay.options.art_store->Find(hash), art);
}

TEST(Relay, ItRefusesAnUpstreamWithOtherExtensionsOrRulesByName) {
  Registry modded = TestRegistry();
  modded.AddExtension("valour", 3);
  MatchRig origin(kStandoff, {}, 1, {.registry = &modded});
  RelayRig plain(origin, {});
  RelayRig pinned(origin, {.registry = &modded, .rules = 1});
  RunAll(origin, {&plain, &pinned}, 5s);
  EXPECT_THAT(
      plain.follower.failure().value_or(""),
      HasSubstr("the server has the extension valour 3, and the client has 'no extensions'"));
  EXPECT_EQ(pinned.follower.failure(),
            "the upstream's match runs under rules 2, and this relay was given rules 1");
  EXPECT_FALSE(plain.gateway || pinned.gateway);
  EXPECT_EQ(origin.host->counts().clients, 0);
}

TEST(Relay, ItGivesNoSlotAndWithFogIsOpenToStrangersOnlyIfItIsDelayed) {
  MatchRig origin(kStandoff);
  RelayRig live(origin, {});
  RelayRig late(origin, {.delay = 1s});
  RunAll(origin, {&live, &late}, 5s);
  const NetTime now = origin.now();
  EXPECT_FALSE(origin.host->allocator().Join({.relay = true}, now).ok());
  for (const JoinRequest& request : {JoinRequest{}, JoinRequest{.spectate = true}}) {
    EXPECT_TRUE(absl::IsPermissionDenied(live.gateway->allocator().Join(request, now).status()));
    EXPECT_EQ(late.gateway->allocator().Join(request, now).value().ticket.slot, std::nullopt);
  }
  EXPECT_FALSE(late.gateway->allocator().Join({.slot = "red-1", .privileged = true}, now).ok());

  // With one key for all, a delayed relay's secret must open neither a live relay nor the origin.
  HostOptions options = late.options;
  const JoinRequest back = {
      .rejoin = late.gateway->allocator().Join({.spectate = true}, now).value().rejoin};
  const auto admits = [&] {
    return SlotAllocator(AllocatorOptionsOf(origin.world, options)).Join(back, now).ok();
  };
  EXPECT_TRUE(admits());
  options.relay->is_delayed = false;
  EXPECT_FALSE(admits());
  options.relay.reset();
  options.journal_path = "battle.phr";
  ASSERT_EQ(MatchIdOf(origin.world, options), late.options.relay->match);
  EXPECT_FALSE(admits());
}

TEST(Relay, ItRefusesItsSpectatorsOrders) {
  MatchRig origin(kStandoff);
  RelayRig relay(origin, {});
  RelayRig::Spectator& spectator = relay.Watch(ClientMode::kStreamed);
  RunAll(origin, {&relay}, 5s);
  ASSERT_TRUE(spectator->Order(SurrenderCommand(0)));
  RunAll(origin, {&relay}, 1s);
  EXPECT_EQ(spectator->counts().refused, 1);
  EXPECT_EQ(origin.host->counts().commands + origin.host->counts().refused, 0);
}

}  // namespace
}  // namespace phalanx
