#include <gmock/gmock.h>

#include <cmath>

#include "tests/sdk/local_game.h"

namespace phalanx {
namespace {

using testing::ElementsAre;

std::vector<std::string> ChatHeardBy(LocalGame& game, phalanx_client* client) {
  std::vector<std::string> lines;
  for (const KeptEvent& event : game.Heard(client, PHALANX_EVENT_CHAT))
    lines.push_back(std::string(event.name).append(": ").append(event.text));
  return lines;
}

TEST(Lobby, ListsItsPlayersAndWaitsUntilAllAreReady) {
  LocalGame game;
  game.options.flags |= PHALANX_WAIT_FOR_READY;
  game.Join(nullptr, PHALANX_JOIN_SPECTATE);
  game.Run(60);
  phalanx_client* red = game.Join("red-1", 0, "Red");
  phalanx_client* blue = game.Join("blue-2", PHALANX_JOIN_LOCKSTEP, "Blue");
  ASSERT_TRUE(game.RunUntilPlaying());
  ASSERT_EQ(phalanx_set_ready(red, 1), PHALANX_OK);
  game.Run(60);
  EXPECT_EQ(StandingOf(red).phase, PHALANX_LOBBY);
  EXPECT_THAT(ListOf<phalanx_player>(phalanx_get_players, blue),
              ElementsAre(testing::FieldsAre(testing::StrEq("Red"), 0, 0, 1, 1),
                          testing::FieldsAre(testing::StrEq("Blue"), 3, 1, 0, 1)));
  ASSERT_EQ(phalanx_set_ready(blue, 1), PHALANX_OK);
  game.Run(15);
  EXPECT_EQ(StandingOf(red).phase, PHALANX_RUNNING);
  EXPECT_GT(game.standing().tick, 0);
}

TEST(Lobby, AProgramThatWasCompiledWithTheFirstHeaderCountsAsReady) {
  LocalGame game;
  game.options.flags |= PHALANX_WAIT_FOR_READY;
  game.options.listen = "127.0.0.1:0";
  phalanx_client* watcher = game.Join(nullptr, PHALANX_JOIN_SPECTATE);
  ASSERT_TRUE(game.RunUntilPlaying());
  const auto join_over_udp = [&](const char* name, const char* slot, uint32_t size) {
    const phalanx_options options{.size = size, .flags = PHALANX_TOKEN_LATER | PHALANX_NO_ART};
    const phalanx_join join{sizeof join, 0, name, slot};
    auto grant = Sized<phalanx_grant>();
    phalanx_client* client = nullptr;
    EXPECT_EQ(phalanx_host_admit(game.host, &join, &grant), PHALANX_OK);
    EXPECT_EQ(phalanx_create(&options, &client), PHALANX_OK);
    EXPECT_EQ(phalanx_give_token(game.Adopt(client), grant.token), PHALANX_OK);
  };
  // Release 1.0's options ended before `send`.
  join_over_udp("Old", "red-1", offsetof(phalanx_options, send));
  join_over_udp("New", "blue-2", sizeof(phalanx_options));
  const auto players = [&] { return ListOf<phalanx_player>(phalanx_get_players, watcher); };
  ASSERT_TRUE(game.RunUntil([&] { return players().size() == 2; }));
  game.Run(30);
  EXPECT_THAT(players(), ElementsAre(testing::FieldsAre(testing::StrEq("Old"), 0, 0, 1, 1),
                                     testing::FieldsAre(testing::StrEq("New"), 3, 1, 0, 1)));
}

TEST(Chat, ATeamsLinesAndPingsReachNoEnemyOfEitherKindAndNoSpectator) {
  LocalGame game;
  phalanx_client* speaker = game.Join("red-1", 0, "Red");
  phalanx_client* ally = game.Join("red-2", PHALANX_JOIN_LOCKSTEP);
  const std::array others = {game.Join("blue-1"), game.Join("blue-2", PHALANX_JOIN_LOCKSTEP),
                             game.Join(nullptr, PHALANX_JOIN_SPECTATE)};
  ASSERT_TRUE(game.RunUntilPlaying());
  ASSERT_EQ(phalanx_say(speaker, PHALANX_TO_TEAM, "go left"), PHALANX_OK);
  ASSERT_EQ(phalanx_ping(speaker, PHALANX_TO_TEAM, 12.5, 30), PHALANX_OK);
  ASSERT_EQ(phalanx_say(speaker, PHALANX_TO_ALL, "good luck"), PHALANX_OK);
  EXPECT_EQ(phalanx_say(others[2], PHALANX_TO_ALL, "they are in the woods"), PHALANX_ERROR_ABSENT);
  game.Run(30);
  for (phalanx_client* client : {speaker, ally}) {
    EXPECT_THAT(ChatHeardBy(game, client), ElementsAre("Red: go left", "Red: good luck"));
    EXPECT_THAT(
        game.Heard(client, PHALANX_EVENT_PING),
        ElementsAre(testing::FieldsAre(PHALANX_EVENT_PING, "Red", "",
                                       ElementsAre(0, PHALANX_TO_TEAM), ElementsAre(12.5, 30))));
  }
  for (phalanx_client* client : others) {
    EXPECT_THAT(ChatHeardBy(game, client), ElementsAre("Red: good luck"));
    EXPECT_THAT(game.Heard(client, PHALANX_EVENT_PING), testing::IsEmpty());
  }
}

TEST(Chat, PlayersTextIsOneLineOfValidTextInEventsAndTheLog) {
  std::vector<std::string> log;
  LocalGame game;
  game.options.user = &log;
  game.options.log = [](void* user, uint32_t /*level*/, const char* line) {
    static_cast<std::vector<std::string>*>(user)->emplace_back(line);
  };
  phalanx_client* client = game.Join("red-1", 0, "a\nb");
  ASSERT_TRUE(game.RunUntilPlaying());
  ASSERT_EQ(phalanx_say(client, PHALANX_TO_ALL, "{} %s <b>\r\n\x1b[2J\xff 你好"), PHALANX_OK);
  game.Run(10);
  EXPECT_THAT(ChatHeardBy(game, client), ElementsAre("a b: {} %s <b>   [2J\uFFFD 你好"));
  EXPECT_THAT(log, testing::Contains(testing::EndsWith("says to all: {} %s <b>   [2J\uFFFD 你好")));
  EXPECT_THAT(log, testing::Each(testing::Not(testing::HasSubstr("\n"))));
  ASSERT_EQ(phalanx_say(client, PHALANX_TO_TEAM, "a secret"), PHALANX_OK);
  game.Run(10);
  EXPECT_THAT(log, testing::Each(testing::Not(testing::HasSubstr("a secret"))))
      << "the host may be an enemy's";
}

TEST(Chat, IsLimitedToFiveAtOnceAndThenOneASecond) {
  LocalGame game;
  phalanx_client* client = game.Join("red-1");
  ASSERT_TRUE(game.RunUntilPlaying());
  for (const size_t passed : {5, 6}) {
    for (int i = 0; i < 8; ++i) ASSERT_EQ(phalanx_say(client, PHALANX_TO_ALL, "again"), PHALANX_OK);
    game.Run(35);
    EXPECT_EQ(ChatHeardBy(game, client).size(), passed);
  }
  EXPECT_EQ(game.Heard(client, PHALANX_EVENT_NOTICE).size(), 3 + 7);
  EXPECT_THAT((std::array{phalanx_say(client, 2, "x"), phalanx_say(client, 0, ""),
                          phalanx_say(client, 0, std::string(257, 'x').c_str()),
                          phalanx_ping(client, 0, NAN, 0)}),
              testing::Each(PHALANX_ERROR_ARGUMENT));
}

}  // namespace
}  // namespace phalanx
