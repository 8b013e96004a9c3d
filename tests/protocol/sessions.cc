#include "tests/protocol/sessions.h"

#include <gtest/gtest.h>

#include <deque>
#include <map>
#include <optional>

#include "stream/messages.h"
#include "tests/protocol/normalise.h"
#include "tests/protocol/participant.h"
#include "tests/protocol/wiretap.h"

namespace phalanx::protocol {
namespace {

Address AddressOf(uint8_t part) {
  return Address::Loopback(Address::Family::kV6, static_cast<uint16_t>(part + 1));
}

std::span<const Exchange> AtStep(const Transcript& recording, int step) {
  return std::ranges::equal_range(recording, step, {},
                                  [](const Exchange& one) -> int { return one.step; });
}

std::vector<uint8_t> TokenOf(MatchRig& rig, JoinRequest request) {
  request.privileged = true;
  return Must(rig.host->allocator().Join(request, rig.now())).token;
}

void StepHost(const Plot& plot, MatchRig& rig, uint16_t step) {
  plot.direct_host(rig, step);
  rig.Run(kStep);
}

// A client's link to the rig's host, which writes down the messages that pass until it disconnects.
class TappedLink {
 public:
  TappedLink(const Plot& plot, MatchRig& rig, uint8_t part, const uint16_t& step,
             Transcript& transcript, const DatagramSink& receive)
      : token(TokenOf(rig, plot.roles[part].request)),
        up_(token, part, false),
        down_(token, part, true) {
    const DatagramSink network = rig.network.AttachClient(
        AddressOf(part), {}, [&, this, part, receive](const Address& from, auto bytes) {
          if (plot.is_cut_off(part, step) || is_closed_) return;
          down_.Hear(bytes, step, transcript);
          receive(from, bytes);
        });
    send = [&, this, network](const Address& to, auto bytes) {
      // Release 1.0 also recorded what was on its way to a client that had gone.
      is_closed_ |= plot.protocol > 1 && ClaimedType(bytes) == PacketType::kDisconnect;
      up_.Hear(bytes, step, transcript);
      network(to, bytes);
    };
  }

  std::vector<uint8_t> token;
  DatagramSink send;

 private:
  Wiretap up_;
  Wiretap down_;
  bool is_closed_ = false;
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
  // With `keeps_order`, a message does not overtake the paced transfers before it.
  void Say(const Exchange& message, bool keeps_order) {
    for (auto& [client, peer] : peers_) {
      if (netcode_.address(client) != AddressOf(message.client)) continue;
      peer.waiting.push_back(WithSession(message, peer.session));
      peer.keeps_order = keeps_order;
    }
  }
  void Flush(NetTime now) {
    netcode_.Update(now);
    for (auto& entry : peers_) {
      Connection& peer = entry.second;
      for (; !peer.waiting.empty(); peer.waiting.pop_front()) {
        const bool overtakes =
            peer.waiting.front().lane != Lane::kBulk && peer.channels.bulk_backlog() > 0;
        if (overtakes && peer.keeps_order) break;
        peer.waiting.front().SendOn(peer.channels);
      }
      peer.channels.Flush(now, [&](auto payload) { netcode_.Send(entry.first, payload, now); });
    }
  }

 private:
  struct Connection {
    Channels channels{ChannelLimits{}};
    std::deque<Exchange> waiting;
    bool keeps_order = false;
    uint64_t session = 0;  // Of the live client's orders, which it chose at random.
  };

  void OnConnect(uint32_t client, const TokenUserData& /*user_data*/, NetTime /*now*/) override {
    peers_.try_emplace(client);
  }
  void OnPayload(uint32_t client, std::span<const uint8_t> payload, NetTime now) override {
    Connection& peer = peers_.at(client);
    ChannelInbox inbox;
    EXPECT_TRUE(peer.channels.Receive(payload, now, inbox));
    for (const std::vector<uint8_t>& bytes : inbox.reliable) {
      if (const auto* orders = ReadClientMessage(bytes)->body_as_Orders())
        peer.session = orders->session();
    }
  }
  void OnDisconnect(uint32_t client, bool /*timed_out*/, NetTime /*now*/) override {
    peers_.erase(client);
  }

  SecretKey key_ = RandomKey();
  Address address_;
  NetcodeServer netcode_;
  std::map<uint32_t, Connection> peers_;
};

}  // namespace

Transcript PlayLive(const Plot& plot, MatchRig& rig) {
  Transcript transcript;
  const auto packs = std::make_shared<PackStore>();
  std::vector<std::optional<TappedLink>> links(plot.roles.size());
  std::vector<std::optional<Participant>> participants(plot.roles.size());
  for (uint16_t step = 1; step <= plot.last_step; ++step) {
    StepHost(plot, rig, step);
    for (uint8_t part = 0; part < static_cast<uint8_t>(participants.size()); ++part) {
      std::optional<Participant>& participant = participants[part];
      if (step == plot.roles[part].joins) {
        const TappedLink& link = links[part].emplace(
            plot, rig, part, step, transcript,
            [&](const Address& from, auto bytes) { participant->Receive(from, bytes, rig.now()); });
        participant.emplace(
            plot, part,
            Participant::Link{[&link] { return link.token; }, link.send, packs, {1, plot.protocol}},
            rig.now());
      }
      if (participant) participant->Step(step, rig.now());
    }
  }
  return transcript;
}

Transcript PlayToHost(const Plot& plot, MatchRig& rig, const Transcript& recording) {
  Transcript transcript;
  std::vector<std::optional<TappedLink>> links(plot.roles.size());
  std::vector<std::optional<RecordedClient>> clients(plot.roles.size());
  std::vector<uint16_t> last_steps(plot.roles.size());
  for (const Exchange& message : recording) last_steps[message.client] = message.step;
  for (uint16_t step = 1; step <= plot.last_step; ++step) {
    StepHost(plot, rig, step);
    for (uint8_t part = 0; part < static_cast<uint8_t>(clients.size()); ++part) {
      if (plot.roles[part].is_fetcher) continue;
      std::optional<RecordedClient>& client = clients[part];
      if (step == plot.roles[part].joins) {
        const TappedLink& link = links[part].emplace(
            plot, rig, part, step, transcript,
            [&](const Address& from, auto bytes) { client->Receive(from, bytes, rig.now()); });
        client.emplace(RecordedClient{{link.token, link.send, rig.now()}});
      }
      for (const Exchange& message : AtStep(recording, step)) {
        if (message.client == part && !message.from_server && message.Kind() != "Want")
          message.SendOn(client.value().channels);
      }
      if (client) client->Flush(rig.now());
      if (step == last_steps[part]) client.value().netcode.Disconnect(rig.now());
    }
  }
  return transcript;
}

std::string PlayToClients(const Plot& plot, const Transcript& recording) {
  const Address address = Address::Loopback(Address::Family::kV6, 7777);
  SimulatedNetwork network(address, 1, std::chrono::seconds(1'800'000'000));
  RecordedServer server(network, address);
  const auto packs = std::make_shared<PackStore>();
  std::vector<std::optional<Participant>> participants(plot.roles.size());
  for (uint16_t step = 1; step <= plot.last_step; ++step) {
    network.Advance(kStep);
    std::vector<bool> has_news(plot.roles.size());
    for (const Exchange& message : AtStep(recording, step)) {
      if (!message.from_server) continue;
      has_news[message.client] = true;
      if (message.Kind() == "Hero") participants[message.client].value().ObserveHero(message);
    }
    // A message takes one step to arrive.
    for (const Exchange& message : AtStep(recording, step + 1)) {
      if (message.from_server) server.Say(message, plot.roles[message.client].is_follower());
    }
    server.Flush(network.now());
    for (uint8_t part = 0; part < static_cast<uint8_t>(participants.size()); ++part) {
      const Role& role = plot.roles[part];
      std::optional<Participant>& participant = participants[part];
      if (step == role.joins) {
        const auto token = [&, part] { return server.TokenFor(part, network.now()); };
        const auto receive = [&](const Address& from, auto bytes) {
          participant->Receive(from, bytes, network.now());
        };
        participant.emplace(
            plot, part,
            Participant::Link{token, network.AttachClient(AddressOf(part), {}, receive), packs},
            network.now());
      }
      if (!participant) continue;
      participant->Step(step, network.now());
      // Packs are paced, so they may arrive later than they did in the recording.
      if (has_news[part] || role.is_fetcher || role.is_follower()) participant->Observe();
    }
  }
  std::string testimony;
  for (size_t part = 0; part < participants.size(); ++part)
    testimony += "# " + plot.roles[part].request.name + "\n" + participants[part].value().Testify();
  return testimony;
}

}  // namespace phalanx::protocol
