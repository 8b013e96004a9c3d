// How a client and a server of different releases settle on a protocol and on rules.

#include <gmock/gmock.h>

#include "sim/core/registry.h"
#include "stream/messages.h"
#include "tests/host/fixtures.h"

namespace phalanx {
namespace {

TEST(Negotiation, BothKindsOfClientPlayUnderTheHighestProtocolThatBothEndsHave) {
  struct Case {
    ProtocolRange client, server;
    uint32_t agreed;
  };
  for (const auto& [client, server, agreed] :
       {Case{{1, 1}, {1, 3}, 1}, Case{{1, 3}, {1, 1}, 1}, Case{{1, 3}, {1, 3}, 3},
        Case{{2, 5}, {1, 4}, 4}, Case{{1, 2}, {2, 4}, 2}}) {
    SCOPED_TRACE(client.InWords() + " with " + server.InWords());
    MatchRig rig(kStandoff, {.protocols = server});
    rig.client_protocols = client;
    for (const JoinRequest& request : {Lockstep(), Streamed()}) rig.Join(request);
    ASSERT_TRUE(rig.RunUntilAll(ClientState::kPlaying));
    for (MatchRig::Member& member : rig.members) EXPECT_EQ(member->role().protocol, agreed);
  }
}

TEST(Negotiation, AClientWithNoProtocolInCommonIsToldBothRanges) {
  MatchRig rig(kStandoff, {.protocols = {3, 4}});
  rig.client_protocols = {1, 2};
  MatchRig::Member& older = rig.Join(Streamed());
  rig.client_protocols = {5, 5};
  MatchRig::Member& newer = rig.Join(Streamed());
  ASSERT_TRUE(rig.RunUntilAll(ClientState::kFailed));
  EXPECT_EQ(older->error(), "the client speaks protocols 1 to 2 and the server protocols 3 to 4");
  EXPECT_EQ(newer->error(), "the client speaks protocol 5 and the server protocols 3 to 4");
}

// Release 1.0's server reads no `latest_protocol`. It takes a client whose `protocol` is exactly 1
// and whose `rules` are at least 1.
TEST(Negotiation, AHelloWithLaterProtocolsStillPassesTheFirstReleasesCheck) {
  const std::vector<uint8_t> bytes = WriteHello(TestRegistry(), {}, {1, 7});
  const wire::Hello& hello = *ReadClientMessage(bytes)->body_as_Hello();
  EXPECT_EQ(hello.protocol(), 1);
  EXPECT_GE(hello.rules(), 1);
  EXPECT_EQ(ProtocolsOf(hello).latest, 7);
}

// A server that welcomes every client in one protocol, whatever it has offered.
class StubbornServer final : NetcodeServer::Listener {
 public:
  StubbornServer(SimulatedNetwork& network, const Address& address, uint32_t protocol)
      : protocol_(protocol),
        netcode_({kProtocolId, {}, {address}},
                 network.AttachServer([this, &network](const Address& from, auto bytes) {
                   netcode_.Receive(from, bytes, network.now());
                 }),
                 *this, network.now()) {}

 private:
  void OnConnect(uint32_t /*client*/, const TokenUserData& /*data*/, NetTime /*now*/) override {}
  void OnDisconnect(uint32_t /*client*/, bool /*timed_out*/, NetTime /*now*/) override {}
  void OnPayload(uint32_t client, std::span<const uint8_t> /*payload*/, NetTime now) override {
    const std::vector<uint64_t> packs = {1};
    channels_.SendReliable(ShareBytes(WriteMessage(wire::CreateWelcomeDirect, false, -1, -1, 3,
                                                   &packs, &packs, protocol_, 0, nullptr)));
    channels_.Flush(now, [&](auto payload) { netcode_.Send(client, payload, now); });
  }

  uint32_t protocol_;
  NetcodeServer netcode_;
  Channels channels_{ChannelLimits{}};
};

TEST(Negotiation, AClientLeavesAServerThatChoosesAProtocolThatItDidNotOffer) {
  const Address address = Address::Loopback(Address::Family::kV4, 7777);
  SimulatedNetwork network(address, 1, 1'800'000'000s);
  StubbornServer server(network, address, 9);
  std::optional<Client> client;
  const auto token = [&] {
    return WriteConnectToken(IssueToken({kProtocolId, 1, {address}}, {}, network.now()));
  };
  const DatagramSink send = network.AttachClient(
      Address::Loopback(Address::Family::kV4, 1), {},
      [&](const Address& from, auto bytes) { client->Receive(from, bytes, network.now()); });
  client.emplace(TestRegistry(), ClientOptions{.token = token, .send = send, .protocols = {1, 2}},
                 network.now());
  for (int step = 0; step < 200; ++step) {
    network.Advance(5ms);
    client->Update(network.now());
  }
  EXPECT_EQ(client->state(), ClientState::kFailed);
  EXPECT_EQ(client->error(), "the server chose protocol 9, and the client speaks protocols 1 to 2");
}

}  // namespace
}  // namespace phalanx
