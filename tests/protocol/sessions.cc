#include "tests/protocol/sessions.h"

#include <gtest/gtest.h>

#include <array>
#include <map>
#include <optional>

#include "tests/protocol/plot.h"
#include "tests/protocol/wiretap.h"
#include "tests/protocol/witness.h"

namespace phalanx::protocol {
namespace {

Address AddressOf(uint8_t part) {
  return Address::Loopback(Address::Family::kV6, static_cast<uint16_t>(part + 1));
}

// A client's link to the rig's host, which writes down the messages that pass.
class TappedLink {
 public:
  TappedLink(MatchRig& rig, uint8_t part, const uint16_t& step, Transcript& transcript,
             const DatagramSink& receive)
      : token(rig.host->allocator().Join(RoleOf(part).request, rig.now()).value().token),
        up_(token, part, false),
        down_(token, part, true) {
    const DatagramSink network = rig.network.AttachClient(
        AddressOf(part), {}, [&, this, part, receive](const Address& from, auto bytes) {
          if (IsCutOff(part, step)) return;
          down_.Hear(bytes, step, transcript);
          receive(from, bytes);
        });
    send = [&, this, network](const Address& to, auto bytes) {
      up_.Hear(bytes, step, transcript);
      network(to, bytes);
    };
  }

  std::vector<uint8_t> token;
  DatagramSink send;

 private:
  Wiretap up_;
  Wiretap down_;
};

// A client that has a real connection, and says only what a recorded one said.
struct RecordedClient {
  void Receive(const Address& from, std::span<const uint8_t> datagram, NetTime now) {
    const std::span<const uint8_t> payload = netcode.Receive(from, datagram, now);
    ChannelInbox unread;
    EXPECT_TRUE(payload.empty() || channels.Receive(payload, now, unread));
  }
  void Flush(NetTime now) {
    netcode.Update(now);
    if (netcode.state() == NetcodeState::kConnected)
      channels.Flush(now, [&](auto payload) { netcode.Send(payload, now); });
  }

  NetcodeClient netcode;
  Channels channels{{.reliable_message = 1 << 20, .bulk_message = 1 << 20}};
};

// A server that takes real connections, and says only what the recorded one said.
class RecordedServer final : NetcodeServer::Listener {
 public:
  explicit RecordedServer(SimulatedNetwork& network, const Address& address)
      : address_(address),
        netcode_({kProtocolId, key_, {address}},
                 network.AttachServer([this, &network](const Address& from, auto bytes) {
                   netcode_.Receive(from, bytes, network.now());
                 }),
                 *this, network.now()) {}

  std::vector<uint8_t> TokenFor(uint8_t part, NetTime now) const {
    return WriteConnectToken(IssueToken({kProtocolId, part + 1U, {address_}}, key_, now));
  }
  void Say(const Exchange& message) {
    for (auto& [client, channels] : peers_) {
      if (netcode_.address(client) == AddressOf(message.client)) message.SendOn(channels);
    }
  }
  void Flush(NetTime now) {
    netcode_.Update(now);
    for (auto& peer : peers_)
      peer.second.Flush(now, [&](auto payload) { netcode_.Send(peer.first, payload, now); });
  }

 private:
  void OnConnect(uint32_t client, const TokenUserData& /*user_data*/, NetTime /*now*/) override {
    peers_.emplace(client, ChannelLimits{});
  }
  void OnPayload(uint32_t client, std::span<const uint8_t> payload, NetTime now) override {
    ChannelInbox unread;
    EXPECT_TRUE(peers_.at(client).Receive(payload, now, unread));
  }
  void OnDisconnect(uint32_t client, bool /*timed_out*/, NetTime /*now*/) override {
    peers_.erase(client);
  }

  SecretKey key_ = RandomKey();
  Address address_;
  NetcodeServer netcode_;
  std::map<uint32_t, Channels> peers_;
};

}  // namespace

Transcript PlayLive(MatchRig& rig) {
  Transcript transcript;
  const auto packs = std::make_shared<PackStore>();
  std::array<std::optional<TappedLink>, kParts> links;
  std::array<std::optional<Client>, kParts> clients;
  for (uint16_t step = 1; step <= kLastStep; ++step) {
    DirectHost(rig, step);
    for (uint8_t part = 0; part < kParts; ++part) {
      std::optional<Client>& client = clients[part];
      if (step == RoleOf(part).joins) {
        const TappedLink& link = links[part].emplace(
            rig, part, step, transcript,
            [&](const Address& from, auto bytes) { client->Receive(from, bytes, rig.now()); });
        ClientOptions options = OptionsOf(part);
        options.token = [&link] { return link.token; };
        options.send = link.send;
        options.protocols = {1, 1};
        options.packs = packs;
        client.emplace(GameRegistry(), options, rig.now());
      }
      if (client) DirectClient(*client, part, step, rig.now());
    }
  }
  return transcript;
}

Transcript PlayToHost(MatchRig& rig, const Transcript& recording) {
  Transcript transcript;
  std::array<std::optional<TappedLink>, kParts> links;
  std::array<std::optional<RecordedClient>, kParts> clients;
  std::array<uint16_t, kParts> last_steps{};
  for (const Exchange& message : recording) last_steps[message.client] = message.step;
  for (uint16_t step = 1; step <= kLastStep; ++step) {
    DirectHost(rig, step);
    // The fetchers ask for packs by hashes that depend on the compressor, so they are left out.
    for (uint8_t part = kRed; part < kParts; ++part) {
      std::optional<RecordedClient>& client = clients[part];
      if (step == RoleOf(part).joins) {
        const TappedLink& link = links[part].emplace(
            rig, part, step, transcript,
            [&](const Address& from, auto bytes) { client->Receive(from, bytes, rig.now()); });
        client.emplace(RecordedClient{{link.token, link.send, rig.now()}});
      }
      for (const Exchange& message : recording) {
        if (message.step == step && message.client == part && !message.from_server)
          message.SendOn(client.value().channels);
      }
      if (client) client->Flush(rig.now());
      if (step == last_steps[part]) client.value().netcode.Disconnect(rig.now());
    }
  }
  return transcript;
}

std::string PlayToClients(const Transcript& recording) {
  const Address address = Address::Loopback(Address::Family::kV6, 7777);
  SimulatedNetwork network(address, 1, std::chrono::seconds(1'800'000'000));
  RecordedServer server(network, address);
  const auto packs = std::make_shared<PackStore>();
  std::array<Witness, kParts> witnesses;
  std::array<std::optional<Client>, kParts> clients;
  for (uint16_t step = 1; step <= kLastStep; ++step) {
    network.Advance(kStep);
    std::array<bool, kParts> has_news{};
    for (const Exchange& message : recording) {
      // A message takes one step to arrive.
      if (message.from_server && message.step == step + 1) server.Say(message);
      if (!message.from_server || message.step != step) continue;
      has_news[message.client] = true;
      if (message.Kind() == "Hero")
        witnesses[message.client].ObserveHero(clients[message.client].value(), message);
    }
    server.Flush(network.now());
    for (uint8_t part = 0; part < kParts; ++part) {
      std::optional<Client>& client = clients[part];
      if (step == RoleOf(part).joins) {
        ClientOptions options = OptionsOf(part);
        options.token = [&, part] { return server.TokenFor(part, network.now()); };
        options.send = network.AttachClient(
            AddressOf(part), {},
            [&](const Address& from, auto bytes) { client->Receive(from, bytes, network.now()); });
        options.packs = packs;
        witnesses[part].Attach(options);
        client.emplace(GameRegistry(), options, network.now());
      }
      if (!client) continue;
      DirectClient(*client, part, step, network.now());
      // Packs are paced, so they may reach the fetchers later than they did in the recording.
      if (has_news[part] || part < kRed) witnesses[part].Observe(*client);
    }
  }
  std::string testimony;
  for (uint8_t part = 0; part < kParts; ++part)
    testimony += "# " + RoleOf(part).request.name + "\n" + witnesses[part].testimony();
  return testimony;
}

}  // namespace phalanx::protocol
