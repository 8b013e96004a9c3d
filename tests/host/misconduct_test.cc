// Clients that do what the library never does, and games that use the library from its callbacks.

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "assets/pack_parts.h"
#include "replay/verify.h"
#include "sim/core/registry.h"
#include "sim/core/rules.h"
#include "stream/input_codec.h"
#include "stream/messages.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

using Message = std::vector<uint8_t>;
using testing::Contains;
using testing::HasSubstr;

// Has a genuine connection, and says on it whatever it is told to.
class RawClient {
 public:
  RawClient(MatchRig& rig, const JoinRequest& request, uint16_t port)
      : rig_(rig),
        netcode_(rig.host->allocator().Join(request, rig.now()).value().token,
                 rig.network.AttachClient(Address::Loopback(Address::Family::kV4, port), {},
                                          [this](const Address& from, auto bytes) {
                                            netcode_.Receive(from, bytes, rig_.now());
                                          }),
                 rig.now()) {
    EXPECT_TRUE(rig.RunUntil([this] {
      netcode_.Update(rig_.now());
      return netcode_.state() == NetcodeState::kConnected;
    }));
  }

  void Say(Message message) {
    channels_.SendReliable(ShareBytes(std::move(message)));
    channels_.Flush(rig_.now(), [this](auto payload) { netcode_.Send(payload, rig_.now()); });
    rig_.Run(10ms);
  }
  void Leave() { netcode_.Disconnect(rig_.now()); }

 private:
  MatchRig& rig_;
  NetcodeClient netcode_;
  Channels channels_{ChannelLimits{}};
};

Message Hello(uint32_t protocol, uint32_t rules) {
  return WriteMessage(wire::CreateHello, protocol, rules, ExtensionsHash(TestRegistry()), 0, 0, 0);
}

// One sound message of each kind that a player sends.
std::vector<Message> Samples(uint32_t number, Tick tick) {
  const std::array commands = {MoveCommand(0, {0}, {50_fx, 50_fx}),
                               AttackCommand(0, {0}, {}, AgentId{1})};
  Message orders;
  EncodeCommands(commands, orders);
  const Message input = EncodeInput({number, {{tick, {.direction = {1_fx, 0_fx}, .buttons = 1}}}});
  const Message ack = StreamAck{tick.count / 3, false, {{true}, {true}}}.Encode();
  return {WriteMessage(wire::CreateOrdersDirect, &orders, 1, number),
          WriteMessage(wire::CreateInputDirect, &input),
          WriteMessage(wire::CreateProgress, tick.count, 1 << 20, 1 << 20, 1 << 24),
          WriteMessage(wire::CreateRegionsAckDirect, &ack),
          WriteMessage(wire::CreateDesync, tick.count, 0)};
}

TEST(Misconduct, AStreamedClientThatAsksForTheScenariosOwnPackIsSentAway) {
  MatchRig rig(kStandoff);
  const std::vector secret = {SealParts(rig.world.pack())[0].entry.hash};
  uint16_t port = 1;
  for (const JoinRequest& role : {Lockstep(), Streamed()}) {
    EXPECT_THAT(rig.warnings, testing::IsEmpty());
    JoinRequest request = role;
    request.privileged = true;
    RawClient client(rig, request, port++);
    client.Say(Hello(kProtocolVersion, Rules::kLatest));
    client.Say(WriteMessage(wire::CreateWantDirect, &secret));
    client.Leave();
  }
  EXPECT_THAT(rig.warnings, testing::ElementsAre(HasSubstr("'streamed' is sent away")));
}

TEST(Misconduct, AnotherProtocolOrOlderRulesAreRefusedWithBothVersions) {
  MatchRig rig(kStandoff);
  RawClient newer(rig, Streamed(), 1);
  newer.Say(Hello(77, Rules::kLatest));
  EXPECT_THAT(rig.warnings,
              Contains(HasSubstr("protocol 77 and the server " + ProtocolRange{}.InWords())));
  RawClient older(rig, Streamed(), 2);
  older.Say(Hello(kProtocolVersion, 0));
  EXPECT_THAT(rig.warnings,
              Contains(HasSubstr(fmt::format("rules {} and the client has rules up to 0",
                                             rig.world.pack().settings[0].rules))));
}

TEST(Misconduct, DamagedMessagesHarmNeitherTheOtherClientsNorTheReplay) {
  MatchRig rig(kStandoff);
  MatchRig::Member& bystander = rig.Join({.mode = ClientMode::kLockstep, .slot = "blue-1"});
  std::mt19937 random(1);
  std::deque<RawClient> clients;
  for (uint16_t round = 1; round <= 300; ++round) {
    const ClientMode mode = round % 2 == 0 ? ClientMode::kLockstep : ClientMode::kStreamed;
    RawClient& client = clients.emplace_back(
        rig, JoinRequest{.mode = mode, .slot = "red-1", .privileged = true}, round);
    client.Say(Hello(kProtocolVersion, Rules::kLatest));
    for (uint32_t number = 1; number <= 12; ++number) {
      const std::vector<Message> samples = Samples(number, rig.world.tick());
      Message message = samples[random() % samples.size()];
      // A FlatBuffer's values are at its end, and damage to them gets past the verifier.
      const size_t reach = random() % 8 == 0 ? message.size() : 12;
      message[message.size() - 1 - random() % reach] = static_cast<uint8_t>(random());
      client.Say(std::move(message));
    }
    client.Leave();
    rig.Run(10ms);
  }
  rig.host->Stop(rig.now());
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFinished));
  EXPECT_THAT(rig.warnings, Contains(HasSubstr("malformed")));
  EXPECT_GT(rig.host->counts().refused, 0);
  EXPECT_EQ(bystander->counts().desyncs + bystander->counts().connections_lost, 0);
  EXPECT_EQ(bystander->world()->hash(), rig.world.hash());
  EXPECT_EQ(VerifyReplay(rig.CloseJournal(), TestRegistry(), {}).value().verdict, Verdict::kOk);
}

TEST(Callbacks, MayCloseTheClient) {
  MatchRig rig(kStandoff);
  MatchRig::Member& member = rig.Join(Lockstep());
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
  member.on_tick = [&](const World&) { member->Close(rig.now()); };
  rig.Run(1s);
  EXPECT_EQ(member->state(), ClientState::kClosed);
  EXPECT_EQ(rig.host->counts().clients, 0);
}

}  // namespace
}  // namespace phalanx
