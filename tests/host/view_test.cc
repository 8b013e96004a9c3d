// What a streamed client is told of a real battle, and what that costs.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "client-sim/audit.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/projectiles.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/standard_registry.h"
#include "stream/visible_agents.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

using testing::ElementsAre;

// A game's own columns, one for each audience.
struct Banners {
  Column<uint8_t> colour, password, wages, secret;
  Column<AgentId> self;

  void Declare(ColumnList& columns) {
    columns.Add("colour", colour, Rows::kAgents, Audience::kSeen);
    columns.Add("password", password, Rows::kAgents, Audience::kTeam);
    columns.Add("wages", wages, Rows::kAgents, Audience::kOwner);
    columns.Add("secret", secret, Rows::kAgents, Audience::kNobody);
    columns.Add("self", self, Rows::kAgents, Audience::kSeen);
  }
};

void RaiseBanners(Clock clock, AgentRange range, const Agents& agents, Banners& banners) {
  for (const uint32_t row : range) {
    banners.colour[row] = banners.password[row] = banners.wages[row] = banners.secret[row] =
        clock.now < Tick{60} ? 1 : 2;
    banners.self[row] = agents.id[row];
  }
}

const Registry& WithBanners() {
  static const Registry registry = [] {
    Registry extended = StandardRegistry();
    extended.AddPart<Banners>();
    extended.AddSystem<&RaiseBanners>("banners", Step::kScripts);
    return extended;
  }();
  return registry;
}

TEST(View, AGamesOwnColumnsReachTheirAudienceAndNobodyElse) {
  MatchRig rig(kStandoff, {}, 1, {.registry = &WithBanners()});
  MatchRig::Member& red = rig.Join({.slot = "red-2"}, kPoor, WithBanners());
  rig.Run(4s);
  std::map<std::string, int> told;
  for (const SeenAgent& agent : red->stream().Agents()) {
    for (const char* name : {"colour", "password", "wages", "secret"}) {
      const std::span<const uint8_t> value = red->columns().Find(name, agent.alias);
      told[name] += value.size() == 1 && value[0] == 2 ? 1 : 0;
    }
    EXPECT_THAT(red->columns().Find("self", agent.alias), ElementsAre(agent.alias, 0, 0, 0));
  }
  // It owns 20 of its team's 41, and sees 20 of the enemy's 40.
  EXPECT_EQ(told, (std::map<std::string, int>{
                      {"colour", 61}, {"password", 41}, {"wages", 20}, {"secret", 0}}));
}

TEST(View, AGateIsSeenToOpen) {
  MatchRig rig(std::string(kStandoff) +
               "gate = [{ name = 'postern', team = 'red', from = [200, 10], to = [202, 20] }]");
  MatchRig::Member& red = rig.Join({.slot = "red-1"}, kPoor);
  rig.Run(2s);
  EXPECT_THAT(red->columns().Find("gate_open"), ElementsAre(0));
  red->Order(GateCommand(0, 0, true));
  rig.Run(2s);
  EXPECT_THAT(red->columns().Find("gate_open"), ElementsAre(1));
}

// Every byte that red's player is sent in five seconds. Green and blue fight far out of its sight,
// in rows and squads that come before its own.
std::vector<uint8_t> BytesForRed(int hidden, int hidden_x, uint32_t protocol) {
  MatchRig rig(fmt::format(R"(
fog = true
slot = [{{ name = "blue-1", team = "blue" }}, {{ name = "green-1", team = "green" }},
        {{ name = "red-1", team = "red", hero = "hero", at = [20, 20] }}]
army = [
  {{ team = "blue", unit = "archer", count = {0}, at = [{1}, 50] }},
  {{ team = "green", unit = "swordsman", count = {0}, at = [{1}, 80] }},
  {{ team = "red", unit = "swordsman", count = 1, at = [30, 60], order = "hold" }},
]
map = {{ size = [600, 100] }})",
                           hidden, hidden_x));
  rig.world.Advance(std::array{JoinCommand(2, "red")});
  // An agent's own draws come from its id, and they show. So red gets the same in both worlds.
  State& state = rig.world.mutable_state();
  for (uint32_t row = 2 * hidden; row < state.Get<Agents>().rows(); ++row) {
    state.Get<Animations>().stream[row] = {1};
    state.Get<Animations>().locomotion.Set(row, {});
  }
  const HostOptions options{.stream_bytes_per_second = 100'000};
  TickLink link;
  link.SetStatus({.demand = std::make_shared<StreamDemand>(StreamDemand{{2, {.slots = {2}}}})});
  Publisher publisher(rig.world, options, link);
  StreamFeed feed(rig.world, options, link);
  Peer peer{.ticket = {.slot = 2, .team = 2}, .protocol = protocol};
  peer.streamed.session = std::make_shared<StreamSession>(StreamSession{{2, 2}, protocol});
  peer.streamed.camera.emplace();
  std::vector<uint8_t> bytes;
  for (int tick = 1; tick <= 150; ++tick) {
    rig.world.Advance(std::array{InputCommand(2, {.direction = {0.5_fx, 0_fx}})});
    publisher.EndPeriod();
    feed.Serve(std::array{&peer}, [&peer](ConnectionId) { return &peer; }, true, {});
    peer.channels.Flush({}, [&](std::span<const uint8_t> payload) {
      bytes.insert(bytes.end(), payload.begin(), payload.end());
    });
  }
  return bytes;
}

TEST(View, TwoWorldsThatDifferOnlyInHiddenEnemiesGiveTheSameBytes) {
  for (const uint32_t protocol : {1, 2}) {
    EXPECT_EQ(BytesForRed(30, 400, protocol), BytesForRed(170, 500, protocol));
    EXPECT_NE(BytesForRed(30, 400, protocol), BytesForRed(30, 60, protocol));
  }
}

TEST(View, ADashIsSentOnceAndPlayedByTheClient) {
  MatchRig rig(kStandoff);
  rig.world.Advance(std::array{JoinCommand(0, "red")});
  const TrackPredictor predictor(rig.world.shared_pack(), TestRegistry(), 3);
  const uint32_t hero = rig.world.Get<Match>().seats[0].hero.index();
  rig.world.Advance(
      std::array{InputCommand(0, {.buttons = HeroInput::kDash, .aim = {3_fx, 0_fx}})});
  Track first;
  for (UpdateNumber update = 1; update <= 8; ++update, rig.world.Advance()) {
    const AgentSample truth = CollectVisible(rig.world.state(), 0).back();
    const Track track = UpdateTrack(predictor, first, 1, truth, truth.position, Precision::kFine,
                                    {update, rig.world.tick()});
    if (update == 1) first = track;
    ASSERT_EQ(track.anchored, 1) << update;
  }
  EXPECT_GT(rig.world.Get<Bodies>().position[hero].x, 26_fx);
}

TEST(View, HitsGlowTheDeadDissolveAndMontagesEndAsOnTheServer) {
  MatchRig rig(kRout, {.min_players = 1});
  MatchRig::Member& watcher = rig.Join({.spectate = true});
  int glowing = 0, dissolving = 0;
  for (Tick checked; rig.world.tick() < Tick{450}; rig.Run(5ms)) {
    if (watcher->tick() != rig.world.tick() ||
        std::exchange(checked, rig.world.tick()) == rig.world.tick())
      continue;
    const auto& positions = rig.world.Get<Bodies>().position;
    for (const SeenAgent& agent : watcher->stream().Agents()) {
      const auto matches = [&](uint32_t row) {
        const auto& inputs = rig.world.Get<RenderInputs>();
        const Montage& montage = rig.world.Get<Animations>().montage[row];
        return Within(positions[row] - agent.position, kCoarseError) &&
               std::abs(agent.glow - inputs.glow[row]) <= 64 &&
               std::abs(agent.dissolve - inputs.dissolve[row]) <= 43 &&
               agent.montage == (montage ? montage : Montage{});
      };
      uint32_t row = 0;
      while (row < positions.rows() && !matches(row)) ++row;
      ASSERT_LT(row, positions.rows()) << "alias " << agent.alias << " at tick " << checked.count;
      glowing += agent.glow > 0 ? 1 : 0;
      dissolving += agent.dissolve > 0 ? 1 : 0;
    }
  }
  EXPECT_GT(glowing, 100);
  EXPECT_GT(dissolving, 20);
}

TEST(View, EachProjectileIsSentOnceAndFlownByTheClient) {
  MatchRig rig(kRout, {.min_players = 1});
  MatchRig::Member& watcher = rig.Join({.spectate = true});
  const auto& in_flight = rig.world.Get<Projectiles>().in_flight;
  ASSERT_TRUE(
      rig.RunUntil([&] { return in_flight.size() > 10 && watcher->tick() == rig.world.tick(); }));
  const Tick now = rig.world.tick();
  const Fixed gravity = rig.world.state().rules().gravity;
  std::vector<Vec3> drawn;
  for (const Shot& shot : watcher->shots()) {
    if (const std::optional<Vec3> at = shot.At(now, {}, {}, gravity)) drawn.push_back(*at);
  }
  EXPECT_EQ(drawn.size(), in_flight.size());
  for (const Projectile& arrow : in_flight) {
    const Vec3 truth = arrow.After(Fixed::Ratio(now - arrow.launched, 30), gravity);
    EXPECT_TRUE(
        std::ranges::any_of(drawn, [&](Vec3 at) { return ExactLength(at - truth) < 0.25_fx; }));
  }
}

TEST(View, ARunnerIsDrawnAtASteadyPaceOnAPoorNetwork) {
  MatchRig rig(kStandoff);
  MatchRig::Member& runner = rig.Join({.slot = "red-1"});
  MatchRig::Member& watcher =
      rig.Join({.spectate = true}, {.delay = 100ms, .jitter = 40ms, .loss = 0.05});
  rig.Run(2s);
  runner->Steer({.direction = {1_fx, 0_fx}});
  rig.Run(3s);
  const auto drawn = [&] {
    return std::ranges::min(watcher->DrawnAgents(), {},
                            [](const SeenAgent& agent) { return agent.position.y; })
        .position.x;
  };
  drawn();
  rig.Run(1s);
  for (int frame = 0; frame < 500; ++frame) {
    const Fixed before = drawn();
    rig.Run(20ms);
    // 6 m/s is 12 cm a frame. The clock may run a tenth fast or slow, and tracks have their error.
    ASSERT_LT(Abs(drawn() - before - 0.12_fx), 0.08_fx) << frame;
    ASSERT_LT(rig.world.tick() - watcher->DrawnTime().tick, 12);
  }
}

class Bandwidth : public testing::TestWithParam<std::pair<const char*, int>> {};

TEST_P(Bandwidth, TenThousandAgentsFitTheirBitsForThirtySecondsFromFirstContact) {
  MatchRig rig(GetParam().first, {.min_players = 2}, 1, {.agents = 10'000});
  MatchRig::Member& watcher = rig.Join({.spectate = true}, {.delay = 50ms});
  rig.client_protocols = {1, 1};
  MatchRig::Member& as_released = rig.Join({.spectate = true}, {.delay = 50ms});
  for (MatchRig::Member& member : rig.members) member->Look({rig.world.pack().map[0].size() / 2});
  const auto& tallies = rig.world.Get<Match>().tallies;
  ASSERT_TRUE(
      rig.RunUntil([&] { return std::ranges::max(tallies, {}, &Tally::damage).damage > 0; }));
  const uint64_t bytes_before = watcher->counts().bytes_received;
  const uint64_t released_before = as_released->counts().bytes_received;
  Audit audit;
  uint64_t living = 0;
  for (int update = 0; update < 300; ++update) {
    ASSERT_TRUE(rig.RunUntil([&, last = rig.world.tick()] {
      return rig.world.tick() > last && rig.world.tick().count % 3 == watcher->tick().count % 3;
    }));
    living += watcher->stream().CountLiving();
    if (update % 10 == 0) audit.AddTruth(rig.world);
    if (update % 10 == 1)
      audit.AddView(watcher->tick(),
                    {watcher->stream().Agents(), watcher->camera().centre, 39.7_fx});
  }
  const double bits = 8.0 * static_cast<double>(watcher->counts().bytes_received - bytes_before) /
                      static_cast<double>(living);
  EXPECT_LE(bits, GetParam().second);
  const uint64_t released_bytes = as_released->counts().bytes_received - released_before;
  EXPECT_LE(watcher->counts().bytes_received - bytes_before, released_bytes);
  EXPECT_GT(audit.samples(), 50'000);
  EXPECT_LE(audit.ErrorAt(1), 0.251);
  EXPECT_LE(audit.WorstNearError(), 0.051);
  EXPECT_LE(audit.WorstYawError(), 6);
  RecordProperty("bits", fmt::format("{:.2f}", bits));
  RecordProperty("protocol_1_bits",
                 fmt::format("{:.2f}", 8.0 * static_cast<double>(released_bytes) /
                                           static_cast<double>(living)));
}

INSTANTIATE_TEST_SUITE_P(Standard, Bandwidth,
                         testing::Values(std::pair("field", 4), std::pair("melee", 10)),
                         [](const auto& test) { return test.param.first; });

}  // namespace
}  // namespace phalanx
