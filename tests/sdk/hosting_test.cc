#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <deque>

#include "tests/sdk/local_game.h"

namespace phalanx {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Hosting, TimePassesAtItsSpeedAndNotInAPause) {
  LocalGame game;
  phalanx_client* client = game.Join("red-1", PHALANX_JOIN_LOCKSTEP);
  EXPECT_EQ(phalanx_host_set_paused(game.host, 1), PHALANX_ERROR_WRONG_ORDER);
  ASSERT_TRUE(game.RunUntil([&] { return game.standing().tick > 0; }));
  const auto ticks_in = [&](double seconds) {
    const uint32_t before = game.standing().tick;
    EXPECT_EQ(phalanx_host_run(game.host, seconds), PHALANX_OK);
    EXPECT_EQ(phalanx_poll(client), PHALANX_OK);
    EXPECT_EQ(StandingOf(client).tick, game.standing().tick);
    return static_cast<double>(game.standing().tick - before);
  };
  EXPECT_NEAR(ticks_in(0.2), 6, 1);
  EXPECT_NEAR(ticks_in(1000), 7.5, 0.5) << "a quarter of a second";
  ASSERT_EQ(phalanx_host_set_speed(game.host, 16), PHALANX_OK);
  EXPECT_NEAR(ticks_in(0.2), 96, 1);
  ASSERT_EQ(phalanx_host_set_paused(game.host, 1), PHALANX_OK);
  EXPECT_EQ(ticks_in(0.2), 0);
  EXPECT_EQ(StandingOf(client).phase, PHALANX_PAUSED);
  ASSERT_EQ(phalanx_host_set_paused(game.host, 0), PHALANX_OK);
  EXPECT_NEAR(ticks_in(0.2), 96, 1);
  EXPECT_EQ(StandingOf(client).desyncs, 0);
}

TEST(Hosting, APauseHoldsTheDrawnTimeAndTheHeroWhoRunsOnAtOnceAfterIt) {
  for (const uint32_t mode : {0, int{PHALANX_JOIN_LOCKSTEP}}) {
    LocalGame game;
    phalanx_client* client = game.Join("red-1", mode);
    ASSERT_TRUE(game.RunUntilPlaying());
    const phalanx_input east{.size = sizeof east, .direction = {1, 0}};
    ASSERT_EQ(phalanx_steer(client, &east), PHALANX_OK);
    const auto after = [&](int ticks) {
      game.Run(ticks);
      return std::pair(StructOf<phalanx_frame>(phalanx_draw, client, nullptr).seconds,
                       StructOf<phalanx_hero>(phalanx_get_hero, client).position[0]);
    };
    after(60);
    ASSERT_EQ(phalanx_host_set_paused(game.host, 1), PHALANX_OK);
    const auto [seconds, x] = after(15);
    EXPECT_THAT(after(150),
                testing::Pair(testing::DoubleNear(seconds, 0.04), testing::FloatNear(x, 0.05F)));
    ASSERT_EQ(phalanx_host_set_paused(game.host, 0), PHALANX_OK);
    EXPECT_THAT(after(30),
                testing::Pair(testing::DoubleNear(seconds + 1, 0.3), testing::Gt(x + 3)));
  }
}

TEST(Hosting, AClientJoinsAfterTheHostsTimeHasLeapt) {
  LocalGame game;
  game.Join("red-1");
  ASSERT_EQ(phalanx_host_step(game.host, 3000), PHALANX_OK);
  EXPECT_TRUE(game.RunUntil([&] { return game.standing().tick > 0; }));
}

TEST(Hosting, ALoadedGameGoesOnAsTheSavedOneDid) {
  LocalGame game;
  game.options.min_players = 0;
  game.Host();
  game.Run(100);
  const std::string path = game.folder.Path("saved.phr");
  ASSERT_EQ(phalanx_host_save(game.host, path.c_str(), 0), PHALANX_OK);
  EXPECT_EQ(phalanx_host_save(game.host, path.c_str(), 0), PHALANX_ERROR_IO);
  game.Run(200);
  const phalanx_host_standing straight = game.standing();

  game.options.seed = 0;
  game.options.load = path.c_str();
  game.Host();
  EXPECT_EQ(game.standing().tick, 100);
  game.Run(200);
  EXPECT_EQ(game.standing().tick, 300);
  EXPECT_EQ(game.standing().hash, straight.hash);
}

TEST(Hosting, ACommanderLeadsAnEmptySlotUnlessItIsTurnedOff) {
  const auto east_after_a_while = [](uint32_t flags) {
    LocalGame game;
    game.options.flags = flags;
    phalanx_client* spectator = game.Join(nullptr, PHALANX_JOIN_SPECTATE | PHALANX_JOIN_LOCKSTEP);
    game.Run(600);
    const auto squads = ListOf<phalanx_squad>(phalanx_get_squads, spectator);
    return std::ranges::max(squads, {}, &phalanx_squad::alive).centre[0];
  };
  EXPECT_NEAR(east_after_a_while(PHALANX_NO_COMMANDERS), 280, 1);
  EXPECT_LT(east_after_a_while(0), 270);
}

TEST(Hosting, AClientOutlivesItsHost) {
  LocalGame game;
  phalanx_client* playing = game.Join("red-1");
  ASSERT_TRUE(game.RunUntilPlaying());
  game.Run(30);
  phalanx_client* late = game.Join("red-2");
  game.Host();
  game.Run(3);
  EXPECT_EQ(StandingOf(playing).state, PHALANX_FINISHED);
  EXPECT_EQ(StandingOf(late).state, PHALANX_FAILED);
  EXPECT_STREQ(StandingOf(late).error, "the host is gone");
}

TEST(Hosting, AClientJoinsAListenServerWithATokenThatIsGivenLater) {
  LocalGame game;
  game.options.listen = "127.0.0.1:0";
  game.Host();
  EXPECT_NE(game.standing().port, 0);
  EXPECT_EQ(phalanx_host_set_speed(game.host, 2), PHALANX_ERROR_ARGUMENT);
  const phalanx_options options{
      .size = sizeof options,
      .flags = PHALANX_TOKEN_LATER | PHALANX_NO_ART,
      .user = &game,
      .clock = [](void* user) { return static_cast<LocalGame*>(user)->seconds; }};
  std::array<phalanx_client*, 2> clients{};
  for (phalanx_client*& client : clients) {
    ASSERT_EQ(phalanx_create(&options, &client), PHALANX_OK);
    game.Adopt(client);
  }
  game.Run(60);
  EXPECT_EQ(game.Heard(clients[0], PHALANX_EVENT_WANTS_TOKEN).size(), 1);

  phalanx_join join{sizeof join, PHALANX_JOIN_LOCKSTEP, "guest"};
  auto grant = Sized<phalanx_grant>();
  EXPECT_EQ(phalanx_host_admit(game.host, &join, &grant), PHALANX_ERROR_ARGUMENT)
      << "it would see through fog";
  join.flags = 0;
  ASSERT_EQ(phalanx_host_admit(game.host, &join, &grant), PHALANX_OK);
  ASSERT_EQ(phalanx_give_token(clients[0], grant.token), PHALANX_OK);
  ASSERT_EQ(phalanx_refuse_token(clients[1], "the party is full"), PHALANX_OK);
  EXPECT_TRUE(game.RunUntil([&] { return StandingOf(clients[0]).tick > 30; }));
  EXPECT_EQ(StandingOf(clients[1]).state, PHALANX_FAILED);
  EXPECT_STREQ(StandingOf(clients[1]).error, "the party is full");
}

// A game's own transport between a host and one client. It loses every seventh datagram.
struct PlatformRelay {
  static constexpr uint64_t kPeer = 0xFEEDFACE00000001;

  static PlatformRelay& Of(void* user) { return *static_cast<PlatformRelay*>(user); }
  bool Loses() { return ++sent % 7 == 0; }

  LocalGame game;
  int sent = 0;
  std::deque<std::vector<uint8_t>> to_client;
  std::vector<std::string> log;
};

TEST(Hosting, AClientPlaysThroughTheGamesOwnTransportAndClock) {
  PlatformRelay relay;
  LocalGame& game = relay.game;
  game.options.user = &relay;
  game.options.send = [](void* user, uint64_t peer, const uint8_t* datagram, uint32_t size) {
    EXPECT_EQ(peer, PlatformRelay::kPeer);
    if (!PlatformRelay::Of(user).Loses())
      PlatformRelay::Of(user).to_client.emplace_back(datagram, datagram + size);
  };
  game.Host();
  const phalanx_options options{
      .size = sizeof options,
      .flags = PHALANX_TOKEN_LATER | PHALANX_NO_ART,
      .user = &relay,
      .send =
          [](void* user, const uint8_t* datagram, uint32_t size) {
            PlatformRelay& own = PlatformRelay::Of(user);
            if (!own.Loses()) {
              EXPECT_EQ(phalanx_host_receive(own.game.host, PlatformRelay::kPeer, datagram, size),
                        PHALANX_OK);
            }
          },
      .receive = [](void* user, uint8_t* datagram, uint32_t /*capacity*/) -> uint32_t {
        auto& waiting = PlatformRelay::Of(user).to_client;
        if (waiting.empty()) return 0;
        const auto size = std::ranges::copy(waiting.front(), datagram).out - datagram;
        waiting.pop_front();
        return static_cast<uint32_t>(size);
      },
      .clock = [](void* user) { return PlatformRelay::Of(user).game.seconds - 5000; },
      .log = [](void* user, uint32_t /*level*/,
                const char* line) { PlatformRelay::Of(user).log.emplace_back(line); }};
  phalanx_client* client = nullptr;
  ASSERT_EQ(phalanx_create(&options, &client), PHALANX_OK);
  game.Adopt(client);
  const phalanx_join join{sizeof join, PHALANX_JOIN_LOCKSTEP | PHALANX_JOIN_TRUSTED, "guest",
                          "red-1"};
  ASSERT_EQ(phalanx_give_token(client,
                               StructOf<phalanx_grant>(phalanx_host_admit, game.host, &join).token),
            PHALANX_OK);
  ASSERT_TRUE(game.RunUntilPlaying());
  const std::array<phalanx_argument, 3> west{{{"squad", 0}, {"x", 8}, {"y", 40}}};
  ASSERT_EQ(phalanx_order(client, "move", west.data(), 3, nullptr), PHALANX_OK);
  ASSERT_TRUE(game.RunUntil([&] { return StandingOf(client).state == PHALANX_FINISHED; }));
  EXPECT_NEAR(ListOf<phalanx_squad>(phalanx_get_squads, client)[0].centre[0], 8, 1);
  EXPECT_EQ(StandingOf(client).hashes_checked, game.standing().tick);
  EXPECT_EQ(game.standing().port, 0);
  EXPECT_THAT(relay.log, ElementsAre("connecting", "loading", "playing", "the match is over"));
}

TEST(HostMisuse, BadOptionsNameTheirCause) {
  LocalGame game;
  const std::string junk = game.folder.Write("junk.phr", "not a replay");
  const auto expect = [&](phalanx_status status, const char* cause,
                          const std::function<void(phalanx_host_options&)>& spoil) {
    phalanx_host_options options = game.options;
    spoil(options);
    phalanx_host* host = nullptr;
    EXPECT_EQ(phalanx_host_create(&options, &host), status) << cause;
    EXPECT_THAT(phalanx_last_error(), HasSubstr(cause));
    EXPECT_EQ(host, nullptr);
  };
  expect(PHALANX_ERROR_SIZE, "size", [](auto& options) { options.size = 8; });
  expect(PHALANX_ERROR_ARGUMENT, "flag", [](auto& options) { options.flags = 64; });
  expect(PHALANX_ERROR_NULL, "`build`", [](auto& options) { options.build = nullptr; });
  expect(PHALANX_ERROR_IO, "nowhere", [](auto& options) { options.build = "nowhere"; });
  expect(PHALANX_ERROR_IO, "duel", [](auto& options) { options.scenario = "dule"; });
  expect(PHALANX_ERROR_ARGUMENT, "`listen`", [](auto& options) { options.listen = "127.0.0.1"; });
  expect(PHALANX_ERROR_ARGUMENT, "`public_address`",
         [](auto& options) { options.listen = "0.0.0.0:0"; });
  expect(PHALANX_ERROR_ARGUMENT, "its own", [&](auto& options) { options.load = junk.c_str(); });
  game.options.seed = 0;
  expect(PHALANX_ERROR_IO, "junk.phr", [&](auto& options) { options.load = junk.c_str(); });
  expect(PHALANX_ERROR_IO, "junk.phr", [&](auto& options) { options.record = junk.c_str(); });
  expect(PHALANX_ERROR_ARGUMENT, "write over", [&](auto& options) {
    options.load = options.record = junk.c_str();
    options.flags = PHALANX_REPLACE;
  });
  EXPECT_EQ(game.folder.Read("junk.phr"), "not a replay");
}

TEST(HostMisuse, EachCallRefusesANullHost) {
  const auto join = Sized<phalanx_join>();
  auto standing = Sized<phalanx_host_standing>();
  auto grant = Sized<phalanx_grant>();
  phalanx_client* client = nullptr;
  const uint8_t byte = 0;
  EXPECT_THAT((std::array{phalanx_host_create(nullptr, nullptr), phalanx_host_destroy(nullptr),
                          phalanx_host_run(nullptr, 0), phalanx_host_step(nullptr, 1),
                          phalanx_host_set_speed(nullptr, 1), phalanx_host_set_paused(nullptr, 1),
                          phalanx_host_stop(nullptr), phalanx_host_save(nullptr, "", 0),
                          phalanx_host_get_standing(nullptr, &standing),
                          phalanx_host_join(nullptr, &join, nullptr, &client),
                          phalanx_host_admit(nullptr, &join, &grant),
                          phalanx_host_receive(nullptr, 0, &byte, 1)}),
              Each(PHALANX_ERROR_NULL));
}

TEST(HostMisuse, ABadCallChangesNothing) {
  LocalGame game;
  game.Join("red-1");
  phalanx_host* host = game.host;
  const phalanx_join taken{.size = sizeof taken, .slot = "red-1"};
  const phalanx_join unknown{.size = sizeof unknown, .slot = "green"};
  const phalanx_join open{.size = sizeof open, .slot = "red-2"};
  const phalanx_options bad{.size = sizeof bad, .events = "eclipse"};
  auto grant = Sized<phalanx_grant>();
  phalanx_client* client = nullptr;
  const uint8_t byte = 0;
  EXPECT_THAT(
      (std::array{phalanx_host_save(host, nullptr, 0), phalanx_host_get_standing(host, nullptr),
                  phalanx_host_join(host, nullptr, nullptr, &client),
                  phalanx_host_join(host, &open, nullptr, nullptr),
                  phalanx_host_admit(host, &open, nullptr),
                  phalanx_host_receive(host, 0, nullptr, 1)}),
      Each(PHALANX_ERROR_NULL));
  EXPECT_THAT((std::array{phalanx_host_run(host, NAN), phalanx_host_run(host, -1),
                          phalanx_host_step(host, UINT32_MAX), phalanx_host_set_speed(host, 0),
                          phalanx_host_set_speed(host, NAN), phalanx_host_save(host, "x", 2),
                          phalanx_host_join(host, &unknown, nullptr, &client),
                          phalanx_host_join(host, &open, &bad, &client)}),
              Each(PHALANX_ERROR_ARGUMENT));
  EXPECT_THAT((std::array{phalanx_host_admit(host, &open, &grant),
                          phalanx_host_receive(host, 0, &byte, 1)}),
              Each(PHALANX_ERROR_ABSENT));
  EXPECT_EQ(phalanx_host_join(host, &taken, nullptr, &client), PHALANX_ERROR_FULL);
  EXPECT_EQ(client, nullptr);
  game.Join("red-2");
  EXPECT_TRUE(game.RunUntilPlaying());
}

TEST(HostMisuse, ACallFromItsOwnCallbackIsRefused) {
  LocalGame game;
  game.options.user = &game;
  game.options.log = [](void* user, uint32_t /*level*/, const char* /*line*/) {
    auto& own = *static_cast<LocalGame*>(user);
    if (own.host == nullptr) return;
    EXPECT_EQ(phalanx_host_destroy(own.host), PHALANX_ERROR_WRONG_ORDER);
    own.options.min_players = 99;
  };
  game.Join("red-1");
  EXPECT_TRUE(game.RunUntil([&] { return game.options.min_players == 99; }));
}

}  // namespace
}  // namespace phalanx
