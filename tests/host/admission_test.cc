#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "host/command_queue.h"
#include "host/input_queue.h"
#include "host/slot_allocator.h"
#include "launch/keys.h"
#include "server/routes.h"
#include "tests/host/rig.h"
#include "tests/io/scratch_folder.h"

namespace phalanx {
namespace {

using namespace std::chrono_literals;  // NOLINT(google-build-using-namespace)
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr NetTime kNow = 1'800'000'000s;

SlotAllocator::Options TwoAgainstOne(bool fog = true, uint64_t match = 1) {
  return {{7},
          {Address::Loopback(Address::Family::kV4, 7777)},
          {{"red-1", 0}, {"red-2", 0}, {"blue-1", 1}},
          fog,
          match};
}

TEST(Ticket, HasTheDocumentedLayout) {
  const Ticket ticket{0x0807060504030201, ClientMode::kLockstep, 0x0102, std::nullopt, "ab"};
  TokenUserData expected = {0,    0, 0, 0, 0, 0, 0, 0, 1, 1, 2,   1,
                            0xFF, 1, 2, 3, 4, 5, 6, 7, 8, 2, 'a', 'b'};
  EXPECT_EQ(WriteTicket(ticket), expected);
  EXPECT_EQ(ReadTicket(expected), ticket);
  expected[8] = 2;
  EXPECT_FALSE(ReadTicket(expected));
}

TEST(SlotAllocator, FillsTeamsEvenlyAndThenOnlyThePrivilegedMayWatch) {
  SlotAllocator allocator(TwoAgainstOne());
  for (const int slot : {0, 2, 1}) EXPECT_EQ(allocator.Join({}, kNow)->ticket.slot, slot);
  EXPECT_TRUE(absl::IsResourceExhausted(allocator.Join({}, kNow).status()));
  const Ticket watcher = allocator.Join({.privileged = true}, kNow)->ticket;
  EXPECT_FALSE(watcher.slot);
  EXPECT_TRUE(watcher.team);
  EXPECT_EQ(allocator.Join({}, kNow + 31s)->ticket.slot, 0) << "the unused tokens have expired";
}

TEST(SlotAllocator, FromRulesTwoASlotWithNothingToCommandIsDealtLast) {
  const auto dealt = [](const std::string& rules) {
    MatchRig rig(R"(map.size = [60, 40]
slot = [{ team = "red" }, { team = "blue", hero = "hero" }, { name = "general", team = "blue" }]
army = [{ team = "blue", slot = "general", unit = "mage", count = 2, at = [30, 20] }])",
                 {}, 1, {.rules = rules});
    std::vector<int> slots(3);
    for (int& slot : slots) slot = Must(rig.host->allocator().Join({}, kNow)).ticket.slot.value();
    return slots;
  };
  EXPECT_THAT(dealt("2"), ElementsAre(1, 2, 0));
  EXPECT_THAT(dealt("1"), ElementsAre(0, 1, 2));
}

TEST(SlotAllocator, ARejoinSecretReclaimsItsSlotInItsOwnMatchAlone) {
  SlotAllocator allocator(TwoAgainstOne());
  const JoinGrant first = allocator.Join({.slot = "blue-1"}, kNow).value();
  allocator.OnJoined(2, first.ticket.player);
  allocator.OnLeft(2, /*dropped=*/true, kNow);
  EXPECT_FALSE(allocator.Join({.slot = "blue-1"}, kNow + 60s).ok());
  EXPECT_EQ(allocator.Join({.rejoin = first.rejoin}, kNow + 60s)->ticket, first.ticket);
  EXPECT_EQ(SlotAllocator(TwoAgainstOne()).Join({.rejoin = first.rejoin}, kNow)->ticket,
            first.ticket);

  EXPECT_FALSE(SlotAllocator(TwoAgainstOne(true, 2)).Join({.rejoin = first.rejoin}, kNow).ok());
  EXPECT_FALSE(allocator.Join({.mode = ClientMode::kLockstep, .rejoin = first.rejoin}, kNow).ok());
  std::vector<uint8_t> altered = FromBase64(first.rejoin).value();
  altered[2] = 0;
  EXPECT_FALSE(allocator.Join({.rejoin = ToBase64(altered)}, kNow).ok());
}

TEST(SlotAllocator, AfterAResumeASlotWaitsForItsRejoinSecret) {
  const JoinGrant first = SlotAllocator(TwoAgainstOne()).Join({.slot = "blue-1"}, kNow).value();
  SlotAllocator resumed(TwoAgainstOne());
  resumed.KeepForRejoin(0, kNow);
  resumed.KeepForRejoin(2, kNow);
  EXPECT_FALSE(resumed.Join({.slot = "blue-1"}, kNow + 60s).ok());
  EXPECT_EQ(resumed.Join({}, kNow + 60s)->ticket.slot, 1);
  EXPECT_EQ(resumed.Join({.rejoin = first.rejoin}, kNow + 60s)->ticket, first.ticket);
  EXPECT_TRUE(resumed.Join({.slot = "red-1"}, kNow + 121s).ok());
}

TEST(KeyFile, IsMadeOnceForItsOwnerAlone) {
  const ScratchFolder folder;
  const ServerKeys keys = ReadOrCreateKeyFile(folder.Path("a.key")).value();
  EXPECT_NE(keys.token, keys.admin);
  EXPECT_EQ(ReadOrCreateKeyFile(folder.Path("a.key"))->signing, keys.signing);
  EXPECT_EQ(std::filesystem::status(folder.Path("a.key")).permissions(),
            std::filesystem::perms{0600});
}

TEST(KeyFile, AFaultIsNamedByLineAndNoSecretIsQuoted) {
  const ServerKeys keys = ServerKeys::Generate();
  std::string text = FormatKeyFile(keys);
  EXPECT_EQ(ParseKeyFile("\xEF\xBB\xBF" + text + "\r\n", "a.key")->admin, keys.admin);
  text.erase(text.size() - 4, 1);
  EXPECT_EQ(Message(ParseKeyFile(text, "a.key").status()),
            "a.key:5: 'admin' must be 32 bytes in base64");
  EXPECT_EQ(Message(ParseKeyFile("version = 1", "a.key").status()), "a.key: 'admin' is missing");
}

TEST(KeyFile, IsTomlAndItsSyntaxErrorsQuoteNothing) {
  const std::string secret = ToBase64(RandomKey());
  const std::string text = "\"token\" = '" + secret + "' # a comment\nSigning = \"\"\"\n" + secret +
                           "\"\"\"\nadmin = \"" + secret + "\"\nversion = 0x1\n";
  EXPECT_EQ(ToBase64(ParseKeyFile(text, "a.key").value().signing), secret);
  EXPECT_EQ(
      Message(ParseKeyFile("version = 1\ntoken = " + secret, "a.key").status()),
      "a.key:2: not valid TOML; write each key once, as key = value, with text in plain quotes");
}

TEST(CommandQueue, PassesThirtyTwoATickAndAHundredAndTwentyASecond) {
  CommandQueue queue;
  const std::vector<Command> one(1);
  for (uint32_t number = 0; number < 512; ++number) ASSERT_EQ(queue.Push(7, number, one).size(), 0);
  EXPECT_EQ(queue.Push(7, 512, one).size(), 1);
  std::vector<size_t> counts(11);
  for (size_t& count : counts) count = queue.Take(TickRate{10}).size();
  EXPECT_THAT(counts, ElementsAre(32, 32, 32, 24, 0, 0, 0, 0, 0, 0, 32));
}

TEST(CommandQueue, AfterACrashItTakesOnlyWhatNoTickHad) {
  std::vector<Command> forty(40);
  for (uint16_t code = 0; Command & command : forty) command.code = code++;
  CommandQueue first;
  ASSERT_TRUE(first.Push(7, 0, std::span(forty).first(2)).empty());
  ASSERT_TRUE(first.Push(7, 1, forty).empty());
  ASSERT_EQ(first.Take(TickRate{10}).size(), 32);

  CommandQueue second(first.mark());
  ASSERT_TRUE(second.Push(7, 0, std::span(forty).first(2)).empty());
  ASSERT_TRUE(second.Push(7, 1, forty).empty());
  EXPECT_THAT(second.Take(TickRate{10}), testing::ElementsAreArray(std::span(forty).subspan(30)));
  EXPECT_EQ(second.mark(), (OrderMark{7, 2, 0}));
}

TEST(InputQueue, EarlyInputWaitsAndLateInputMergesIntoTheNextTick) {
  constexpr Vec2 kEast = {1_fx, 0_fx};
  const InputRun run{
      0,
      {{Tick{3}, {.buttons = 1}}, {Tick{4}, {.buttons = 2}}, {Tick{5}, {kEast}}, {Tick{12}, {}}}};
  InputQueue queue;
  queue.Push(run, Tick{10}, {});
  EXPECT_EQ(queue.Take(Tick{10}, {}), (HeroInput{kEast, 3}));
  queue.Push(run, Tick{11}, {});
  EXPECT_FALSE(queue.Take(Tick{11}, {}));
  EXPECT_EQ(queue.Take(Tick{12}, {}), HeroInput{});
}

// A server's routes under given rules.
struct Door {
  explicit Door(AccessRules rules, bool fog = true) : allocator(TwoAgainstOne(fog)), routes(rules) {
    routes.SetAllocator(&allocator);
    routes.Publish({.phase = Phase::kLobby, .match = "m", .time = kNow});
  }
  HttpResponse Join(const std::string& body, const std::string& authorization = "") {
    return routes.Answer({"POST", "/v1/join", body, "127.0.0.1:7780", "", authorization}, kNow);
  }
  HttpResponse Get(const std::string& path, const std::string& host = "localhost:7780",
                   const std::string& origin = "") {
    return routes.Answer({"GET", path, "", host, origin, ""}, kNow + 1s);
  }

  SlotAllocator allocator;
  HttpRoutes routes;
};

constexpr SecretKey kAdmin = {5};
constexpr const char* kLockstep = R"({"mode": "lockstep"})";
constexpr const char* kSpectate = R"({"spectate": true})";

TEST(Routes, JoiningNeedsTheAdminTokenEvenFromLoopback) {
  Door door({kAdmin});
  EXPECT_EQ(door.Join("{}").status, 401);
  EXPECT_EQ(door.Join("{}", "Bearer " + ToBase64(SecretKey{6})).status, 401);
  const HttpResponse granted = door.Join(kLockstep, "Bearer " + ToBase64(kAdmin));
  ASSERT_EQ(granted.status, 200);
  const Json grant = ParseJson(granted.body).value();
  EXPECT_TRUE(ReadConnectToken(FromBase64(grant.at("token").get<std::string>()).value()));
  EXPECT_EQ(door.Get("/v1/status").body,
            R"({"tick":0,"clients":0,"phase":"lobby","match":"m","draining":false,"role":"origin",)"
            R"("epoch":0,"standbys":0})"
            "\n");
}

TEST(Routes, AnOpenServerWithFogGrantsOnlyStreamedPlayers) {
  Door foggy({.admin = kAdmin, .open = true});
  Door clear({.admin = kAdmin, .open = true}, /*fog=*/false);
  EXPECT_EQ(foggy.Join("{}").status, 200);
  for (const char* body : {kLockstep, kSpectate}) {
    EXPECT_EQ(foggy.Join(body).status, 403);
    EXPECT_EQ(clear.Join(body).status, 200);
  }
}

TEST(Routes, DevelopmentTrustsLocalCallersButNotWebPages) {
  Door door({.admin = kAdmin, .development = true});
  EXPECT_EQ(door.Join(kSpectate).status, 200);
  EXPECT_THAT(door.Get("/v1/status").body, HasSubstr("hash"));
  EXPECT_THAT(door.Get("/v1/status", "127.0.0.1.example:7780").body, Not(HasSubstr("hash")));
  EXPECT_EQ(door.Get("/v1/status", "localhost:7780", "http://page.example").status, 403);
  EXPECT_EQ(door.Get("/v1/status", "localhost:7780", "http://localhost:7780").status, 200);
}

TEST(Routes, ABadRequestIsToldWhatIsWrong) {
  Door door({.admin = kAdmin, .open = true});
  for (const auto& [body, words] : std::vector<std::pair<std::string, std::string>>{
           {"[", "JSON object"},
           {R"({"spectat": true})", "did you mean 'spectate'"},
           {R"({"mode": "lockstp"})", "did you mean 'lockstep'"},
           {R"({"slot": "blu-1"})", "did you mean 'blue-1'"},
           {R"({"name": 3})", "must be a string"}}) {
    const HttpResponse response = door.Join(body);
    EXPECT_EQ(response.status, 400);
    EXPECT_THAT(response.body, HasSubstr(words));
  }
}

TEST(Routes, HealthFollowsTheLoopAndReadinessTheMatch) {
  Door door({kAdmin});
  EXPECT_EQ(door.Get("/readyz").status, 200);
  door.routes.Publish({.phase = Phase::kEnded, .time = kNow});
  EXPECT_EQ(door.Get("/readyz").status, 503);
  EXPECT_EQ(door.Get("/healthz").status, 200);
  door.routes.Publish({.time = kNow - 5s});
  EXPECT_EQ(door.Get("/healthz").status, 503);
}

}  // namespace
}  // namespace phalanx
