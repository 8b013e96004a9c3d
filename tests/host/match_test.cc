// Whole matches: a host and real clients on the simulated network.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>

#include "client-sim/audit.h"
#include "replay/verify.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "stream/visible_agents.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;
using testing::IsEmpty;

void PlayWithBots(MatchRig& rig, int lockstep, int streamed, const LinkConditions& link) {
  for (int i = 0; i < std::max(lockstep, streamed); ++i) {
    if (i < lockstep) rig.Join(Lockstep(), link).auto_player.emplace(2 * i, Camera{}.radius);
    if (i < streamed) rig.Join(Streamed(), link).auto_player.emplace(2 * i + 1, Camera{}.radius);
  }
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFinished, 200s));
  // At 30% loss one frame can be lost often enough to hold a client up for seconds.
  EXPECT_THAT(rig.warnings, testing::Each(HasSubstr("ticks behind")));
  for (MatchRig::Member& member : rig.members) {
    EXPECT_EQ(member->tick(), rig.world.tick());
    EXPECT_EQ(member->counts().desyncs + member->counts().connections_lost, 0);
    if (member->role().lockstep) {
      EXPECT_EQ(member->world()->hash(), rig.world.hash());
      EXPECT_EQ(member->counts().hashes_checked, rig.world.tick().count);
    } else if (member->stream().IsCurrent()) {
      ExpectViewOf(rig.world, *member.client);
    }
  }
  const Verification verification = VerifyReplay(rig.CloseJournal(), TestRegistry()).value();
  EXPECT_EQ(verification.verdict, Verdict::kOk) << verification.message;
  EXPECT_EQ(verification.hash, rig.world.hash());
}

TEST(Match, BothKindsPlayToAWinnerOnADreadfulNetwork) {
  for (uint64_t seed = 1; seed <= 5; ++seed) {
    SCOPED_TRACE(seed);
    MatchRig rig(kRout, {.min_players = 3}, seed);
    PlayWithBots(rig, 1, 2, kDreadful);
    for (MatchRig::Member& member : rig.members) EXPECT_EQ(member->result().value().winner, 0);
  }
}

TEST(Match, ThousandsFightThroughBerlinWithSixClientsOnAPoorNetwork) {
  const char* data = std::getenv("PHALANX_TEST_DATA");
  const std::string map =
      fmt::format("{}/maps/cities/Berlin_0_256.map", data != nullptr ? data : "");
  if (!std::filesystem::exists(map)) GTEST_SKIP() << map << " is absent";
  MatchRig rig(fmt::format(R"(
slot = [{{ name = "red-1", team = "red", hero = "hero" }}, {{ name = "blue-1", team = "blue", hero = "hero" }}]
army = [{{ team = "red", unit = "swordsman", count = 1000, at = [220, 256] }},
        {{ team = "blue", unit = "spearman", count = 1000, at = [290, 256], facing = 180 }}]
map = {{ file = "{}", cell_size = 2.0 }})",
                           map),
               {.min_players = 6, .last_tick = {900}});
  PlayWithBots(rig, 2, 4, kPoor);
  EXPECT_GT(rig.host->counts().commands, 100);
  const auto& alive = rig.world.Get<Match>().alive;
  EXPECT_LT(alive[0] + alive[1], 1990);

  const Pack& pack = rig.world.pack();
  for (uint32_t row = 0; row < rig.world.Get<Agents>().rows(); ++row) {
    const Vec2 at = rig.world.Get<Bodies>().position[row];
    if (!rig.world.Get<Agents>().IsAlive(row)) continue;
    ASSERT_EQ(pack.walls[at.y.Whole() / 2 * 256 + at.x.Whole() / 2], 0) << row;
  }
}

TEST(Audit, FindsTheOneAgentThatIsThirtyCentimetresOff) {
  MatchRig rig(kStandoff);
  std::vector<SeenAgent> view;
  for (const AgentSample& truth : CollectVisible(rig.world.state(), std::nullopt)) {
    view.push_back(
        {.unit = truth.unit, .team = truth.team, .position = truth.position, .yaw = truth.yaw});
  }
  view[5].position.x += 0.2995_fx;
  view[6].yaw = view[6].yaw + Angle::FromDegrees(45_fx);
  Audit audit;
  audit.AddView(Tick{}, {view});
  audit.AddTruth(rig.world);
  audit.AddView(Tick{}, {view});
  EXPECT_EQ(audit.samples(), 2 * 81);
  EXPECT_EQ(audit.ErrorAt(0.98), 0);
  EXPECT_EQ(audit.ErrorAt(1), 0.3);
  EXPECT_EQ(audit.WorstNearError(), 0);
  audit.AddView(Tick{}, {view, view[5].position, 1_fx});
  EXPECT_EQ(audit.WorstNearError(), 0.3);
  EXPECT_GE(audit.WorstYawError(), 45);
}

TEST(Match, JoiningLateCostsTheSameAsJoiningEarly) {
  MatchRig rig(kStandoff);
  for (const NetTime age : {1s, 120s}) {
    rig.Run(age);
    MatchRig::Member& member = rig.Join(Lockstep());
    EXPECT_TRUE(rig.RunUntil([&] { return member->tick() == rig.world.tick(); }, 500ms));
    EXPECT_LE(member->counts().hashes_checked, 15);
  }
}

TEST(Match, AFlippedBitIsReportedByTickAgentAndColumnAndRepairedWithNoEffectOnOthers) {
  MatchRig rig(kStandoff, {}, 1, {.recording = {.journal = true, .tick_patience = 10s}});
  MatchRig::Member& victim = rig.Join(Lockstep(), kPoor);
  MatchRig::Member& other = rig.Join(Lockstep(), kPoor);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  const Tick flipped = victim->tick();
  const_cast<World*>(victim->world())->mutable_state().Get<Vitals>().health[3].raw ^= 1 << 18;
  rig.Run(5s);
  rig.host->Stop(rig.now());
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFinished));
  ASSERT_EQ(rig.desyncs.size(), 1);
  EXPECT_EQ(rig.desyncs[0].tick, flipped + 1);
  ASSERT_EQ(rig.desyncs[0].differences.size(), 1);
  // Bit 18 is worth 4 health.
  EXPECT_THAT(rig.warnings,
              ElementsAre(HasSubstr(fmt::format("at tick {},", flipped.count + 1)),
                          HasSubstr("agent 3, column health: 96 there and 100 here")));
  EXPECT_EQ(victim->counts().desyncs, 1);
  EXPECT_EQ(other->counts().desyncs, 0);
  EXPECT_EQ(victim->world()->hash(), rig.world.hash());
}

TEST(Match, AStreamedClientGetsNoSeedNoArmiesAndNoHiddenEnemy) {
  MatchRig rig(kStandoff, {}, 99);
  MatchRig::Member& red = rig.Join(Streamed());
  rig.Run(3s);
  EXPECT_EQ(red->world(), nullptr);
  EXPECT_EQ(red->pack()->settings[0].seed, 0);
  EXPECT_EQ(red->pack()->armies.size(), 0);
  ExpectViewOf(rig.world, *red.client);
  EXPECT_EQ(red->Squads().size(), 2) << "its army and its hero";
}

TEST(Match, CommandsBeyondAPlayersRightsAreRefusedAndCounted) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join(Streamed());
  MatchRig::Member& spectator = rig.Join({.spectate = true});
  rig.Run(2s);
  red->Order(HoldCommand(0, {2}));
  red->Order(HoldCommand(1, {0}));
  red->Order(HoldCommand(2, {0}));
  red->Order(LeaveCommand(0));
  red->Order(AttackCommand(0, {0}, {}, AgentId{5000}));
  red->Order(MoveCommand(0, {0}, {401_fx, 0_fx}));
  red->Order({.code = 999, .slot = 0});
  rig.Run(200ms);
  red->Steer({.direction = {2_fx, 0_fx}});
  spectator->Order(HoldCommand(0, {0}));
  rig.Run(1s);
  EXPECT_THAT(red.refusals,
              ElementsAre(Refusal::kNotYours, Refusal::kNotYours, Refusal::kNotYours,
                          Refusal::kNotAllowed, Refusal::kHiddenTarget, Refusal::kOutOfRange,
                          Refusal::kUnknownCommand, Refusal::kImpossibleSpeed));
  EXPECT_THAT(spectator.refusals, ElementsAre(Refusal::kNotAllowed));
  EXPECT_EQ(rig.host->counts().refused, 9);
  EXPECT_THAT(RecordedCommands(rig, CommandCode::kInput), IsEmpty());
}

TEST(Match, ALockstepClientCanNeitherCommandOthersSquadsNorTargetWhatFogHides) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join(Lockstep());
  rig.Run(2s);
  const Squad& far_off = red->world()->Get<Squads>().squads[3];
  red->Order(HoldCommand(0, {1}));
  red->Order(HoldCommand(0, {2}));
  red->Order(AttackCommand(0, {0}, {}, red->world()->Get<Agents>().id[far_off.first]));
  rig.Run(1s);
  EXPECT_THAT(red.refusals,
              ElementsAre(Refusal::kNotYours, Refusal::kNotYours, Refusal::kHiddenTarget));
  EXPECT_EQ(rig.host->counts().refused, 3);
}

TEST(Match, AStreamedClientNumbersItsOwnSquadsFromZero) {
  MatchRig rig(kStandoff);
  MatchRig::Member& blue = rig.Join({.slot = "blue-1"});
  MatchRig::Member& red = rig.Join({.slot = "red-1"});
  rig.Run(2s);
  EXPECT_THAT(blue->Squads(),
              ElementsAre(Field(&SquadSummary::index, 0), Field(&SquadSummary::index, 1)));
  blue->Order(HoldCommand(2, {0, 2}));
  red->Order(HoldCommand(0, {0, 2}));
  rig.Run(200ms);
  // Heroes come after all four armies.
  EXPECT_THAT(RecordedCommands(rig, CommandCode::kHold),
              ElementsAre(HoldCommand(0, {0}), HoldCommand(0, {4}), HoldCommand(2, {2, 2})));
}

TEST(Match, EveryClientAndTheReplayAgreeOnTheTickThatAPlayerLeft) {
  MatchRig rig(kStandoff);
  MatchRig::Member& leaver = rig.Join(Streamed(), kPoor);
  const std::array watchers = {&rig.Join(Lockstep()), &rig.Join(Lockstep(), kDreadful)};
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  rig.Run(3s);
  std::array<Tick, 2> last_seen{};
  for (size_t i = 0; i < 2; ++i) {
    watchers[i]->on_tick = [&last = last_seen[i]](const World& world) {
      if (world.Get<Match>().seats[0].joined) last = world.tick();
    };
  }
  leaver.frozen = true;
  rig.Run(20s);
  const uint32_t hero = rig.world.Get<Match>().seats[0].hero.index();
  EXPECT_EQ(rig.world.Get<Agents>().status[hero] & status::kSteered, 0) << "it fights by itself";
  const Replay replay = ReadReplay(rig.CloseJournal()).value();
  EXPECT_EQ(last_seen[0], last_seen[1]);
  EXPECT_THAT(replay.at(last_seen[0] + 1).commands, ElementsAre(LeaveCommand(0)));
}

TEST(Match, AnAliasNamesTheAgentThatTheClientSaw) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join(Streamed());
  rig.Run(2s);
  const std::vector<SeenAgent> seen = red->stream().Agents();
  const auto enemy = std::ranges::find(seen, 1, &SeenAgent::team);
  ASSERT_NE(enemy, seen.end());
  const auto& positions = rig.world.Get<Bodies>().position;
  const auto nearest = std::ranges::min_element(
      positions, {}, [&](Vec2 at) { return LengthSquared(at - enemy->position); });
  const AgentId id = rig.world.Get<Agents>().id[nearest - positions.begin()];
  red->Order(AttackCommand(0, {0}, {}, {enemy->alias}));
  rig.Run(200ms);
  EXPECT_THAT(RecordedCommands(rig, CommandCode::kAttack),
              ElementsAre(AttackCommand(0, {0}, {}, id)));
}

TEST(Match, OneClientsBacklogDrainsAtItsOwnRateAndDelaysNobody) {
  MatchRig rig(kStandoff);
  MatchRig::Member& flood = rig.Join({.mode = ClientMode::kLockstep, .slot = "red-2"});
  MatchRig::Member& other = rig.Join({.mode = ClientMode::kLockstep, .slot = "red-1"});
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  rig.Run(100ms);
  const uint64_t before = rig.host->counts().commands;
  std::vector<Command> sent;
  for (int i = 0; i < 400; ++i) {
    sent.push_back(MoveCommand(1, {1}, {30_fx, 80_fx + Fixed::FromRaw(i)}));
    flood->Order(sent.back());
  }
  other->Order(StopCommand(0, {0}));
  rig.Run(500ms);
  EXPECT_EQ(rig.host->counts().commands - before, 120 + 1);
  rig.Run(3s);
  EXPECT_LE(rig.world.tick() - other->tick(), 1);
  EXPECT_EQ(RecordedCommands(rig, CommandCode::kMove), sent);
}

TEST(Match, EachPressAppliesOnceOnADreadfulNetwork) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join(Streamed(), kDreadful);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  for (int i = 0; i < 20; ++i) {
    red->Steer({.buttons = HeroInput::kJump});
    rig.Run(1s);
  }
  rig.Run(2s);
  EXPECT_EQ(RecordedCommands(rig, CommandCode::kInput),
            std::vector(20, InputCommand(0, {.buttons = HeroInput::kJump})));
}

TEST(Match, AFrozenClientsHeroStopsAndTheClientRecovers) {
  MatchRig rig(kStandoff);
  MatchRig::Member& red = rig.Join(Lockstep(), kPoor);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  const uint32_t hero = rig.world.Get<Match>().seats[0].hero.index();
  const Vec2& velocity = rig.world.Get<Bodies>().velocity[hero];
  red->Steer({.direction = {1_fx, 0_fx}});
  rig.Run(2s);
  EXPECT_GT(velocity.x, 5_fx);
  red.frozen = true;
  rig.Run(7s);
  EXPECT_EQ(velocity, Vec2{});
  red.frozen = false;
  rig.Run(3s);
  EXPECT_GT(velocity.x, 5_fx);
  EXPECT_LE(rig.world.tick() - red->tick(), 15);
  EXPECT_THAT(red.notices, ElementsAre(HasSubstr("ticks behind")));
}

TEST(Match, ClientsThatWereCutOffReclaimTheirSlots) {
  MatchRig rig(kStandoff);
  rig.Join(Lockstep(), kPoor);
  rig.Join(Streamed(), kPoor);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  for (MatchRig::Member& member : rig.members)
    rig.network.SetConditions(member.address, {.partitioned = true});
  rig.Run(12s);
  EXPECT_FALSE(rig.world.Get<Match>().seats[0].joined);
  for (MatchRig::Member& member : rig.members) rig.network.SetConditions(member.address, kPoor);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  rig.Run(1s);
  EXPECT_EQ(rig.members[0]->role().slot, 0);
  EXPECT_EQ(rig.members[1]->role().slot, 2);
  EXPECT_TRUE(rig.world.Get<Match>().seats[0].joined);
  for (MatchRig::Member& member : rig.members) {
    EXPECT_EQ(member->counts().connections_lost, 1);
    EXPECT_EQ(member->counts().desyncs, 0);
    EXPECT_LE(rig.world.tick() - member->tick(), 15);
  }
}

TEST(Match, ARejoinEndsTheOldConnection) {
  MatchRig rig(kStandoff);
  MatchRig::Member& old = rig.Join(Streamed());
  rig.Run(1s);
  MatchRig::Member& fresh = rig.Join(old.request);
  rig.Run(1s);
  EXPECT_EQ(old->state(), ClientState::kFailed);
  EXPECT_THAT(old->error(), HasSubstr("newer connection"));
  EXPECT_EQ(fresh->role().slot, 0);
  EXPECT_TRUE(rig.world.Get<Match>().seats[0].joined);
  EXPECT_EQ(rig.host->counts().clients, 1);
}

TEST(Match, ALockstepClientWithOtherExtensionsIsToldSo) {
  Registry modded = StandardRegistry();
  modded.AddCommand({.code = 2000, .name = "dance"});
  MatchRig rig(kStandoff);
  MatchRig::Member& member = rig.Join(Lockstep(), kPoor, modded);
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFailed));
  EXPECT_THAT(
      member->error(),
      testing::MatchesRegex("the client has extensions \\w{16} and the server extensions \\w{16}"));
  EXPECT_THAT(rig.warnings, Contains(HasSubstr("extensions")));
}

TEST(Match, TheLobbyWaitsAndThenTicksKeepTheirRate) {
  MatchRig rig(kStandoff, {.min_players = 2});
  rig.Join(Streamed());
  rig.Run(5s);
  EXPECT_EQ(rig.host->phase(), Phase::kLobby);
  EXPECT_EQ(rig.world.tick(), Tick{});
  rig.Join(Lockstep());
  ASSERT_TRUE(rig.RunUntil([&] { return rig.world.tick() == Tick{1}; }));
  rig.Run(10s);
  EXPECT_EQ(rig.world.tick(), Tick{301});
}

TEST(Match, SixteenTeamsAndAThousandAndTwentyFourClientsPlayOneMatch) {
  std::string scenario = "fog = true\nmap = { size = [400, 400] }\n";
  for (int team = 0; team < 16; ++team) {
    scenario +=
        fmt::format("[[army]]\nteam = 't{}'\nunit = 'swordsman'\ncount = 12\nat = [{}, {}]\n", team,
                    140 + team % 4 * 40, 140 + team / 4 * 40);
  }
  MatchRig rig(scenario, {.min_players = 1024, .last_tick = {30}});
  for (int i = 0; i < 1024; ++i) {
    rig.Join(i % 256 == 0 ? Lockstep() : Streamed()).auto_player.emplace(i, Camera{}.radius);
  }
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFinished));
  std::map<uint8_t, int> by_team;
  for (MatchRig::Member& member : rig.members) {
    ++by_team[member->role().team.value()];
    EXPECT_EQ(member->tick(), Tick{30});
    if (!member->role().lockstep) ExpectViewOf(rig.world, *member.client);
  }
  EXPECT_THAT(by_team, testing::Each(testing::Pair(testing::_, 64)));
  EXPECT_THAT(rig.warnings, IsEmpty());
}

}  // namespace
}  // namespace phalanx
