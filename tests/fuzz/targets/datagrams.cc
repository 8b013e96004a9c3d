// A record is a datagram, a token or a channel's payload, for a netcode server and its client.

#include <algorithm>

#include "host/ticket.h"
#include "net/channels.h"
#include "net/netcode_client.h"
#include "net/wire.h"
#include "tests/fuzz/targets/lines.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {
namespace {

enum DatagramKind : uint8_t {
  kGenuine,  // The two ends have a turn to talk by themselves.
  kRawToServer,
  kRawToClient,
  kSealedToServer,  // A type, a sequence and a body.
  kSealedToClient,
  kPrivateToken,  // In the clear.
  kPublicToken,
  kChannels,
  kDatagramKinds
};

constexpr ChannelLimits kTightLimits = {.reliable_message = 3000, .bulk_message = 5000};

Bytes SealPacket(View record, const SecretKey& key) {
  WireReader in(record);
  const auto type = static_cast<PacketType>(in.Get<uint8_t>() % 16);
  const auto sequence = in.Get<uint64_t>();
  PacketCodec codec(kProtocolId);
  const View sealed = codec.Seal(type, sequence, in.Take(in.remaining()), key);
  return {sealed.begin(), sealed.end()};
}

Bytes RequestWith(View plain, SealedToken sealed) {
  Bytes associated;
  WireWriter out(associated);
  out.PutBytes(kNetcodeVersion);
  out.Put(sealed.protocol_id);
  out.Put(sealed.expires);
  sealed.box = {};
  std::copy_n(plain.begin(), std::min(plain.size(), sealed.box.size()), sealed.box.begin());
  SealBox(sealed.box, associated, sealed.nonce, kTokenKey);
  if (const auto opened = OpenToken(sealed, kTokenKey)) ReadTicket(opened->user_data);
  return WriteRequest(sealed);
}

// Channels with something of each kind on its way, so that acks have an effect.
Channels BusyChannels() {
  Channels channels(kTightLimits);
  channels.SendUnreliable(ShareBytes(Bytes(5, 1)), 7);
  channels.SendReliable(ShareBytes(Bytes(1200, 2)));
  channels.SendBulk(ShareBytes(Bytes(30, 3)));
  return channels;
}

}  // namespace

bool FeedDatagrams(View input) {
  BareServer server;
  const ConnectToken token = server.Issue();
  NetcodeClient client(WriteConnectToken(token),
                       server.network.AttachClient(kClientAddress, {},
                                                   [&](const Address& from, View bytes) {
                                                     client.Receive(from, bytes, server.now());
                                                   }),
                       server.now());
  Channels channels = BusyChannels();
  bool has_asked = false;
  bool accepted = true;
  const auto to_server = [&](View datagram) {
    accepted &= server.netcode.Receive(kClientAddress, datagram, server.now()) == Drop::kNone;
  };
  for (auto& [kind, body] : SplitRecords(input, 64)) {
    server.Pass(kKeepAliveInterval * (1 + kind / kDatagramKinds));
    ChannelInbox inbox;
    switch (kind % kDatagramKinds) {
      case kGenuine:
        has_asked = true;
        client.Update(server.now());
        break;
      case kRawToServer:
        to_server(body);
        break;
      case kRawToClient:
        Require(client.Receive(kServerAddress, body, server.now()).empty(), "a forgery was read");
        break;
      case kSealedToServer:
        to_server(SealPacket(body, token.terms.client_to_server));
        break;
      case kSealedToClient:
        client.Receive(kServerAddress, SealPacket(body, token.terms.server_to_client),
                       server.now());
        break;
      case kPrivateToken:
        to_server(RequestWith(body, token.sealed));
        break;
      case kPublicToken:
        body.resize(kConnectTokenBytes);
        accepted &= ReadConnectToken(body).has_value();
        NetcodeClient(body, [](const Address&, View) {}, {}).Update(std::chrono::seconds(1));
        break;
      default:
        channels.Flush(server.now(), [](View) {});
        if (!channels.Receive(body, server.now(), inbox)) return false;
        for (const Bytes& message : inbox.reliable)
          Require(message.size() <= kTightLimits.reliable_message, "a message is past its limit");
    }
    Require(has_asked || server.netcode.client_count() == 0, "a client without a token got in");
  }
  return accepted;
}

std::vector<Bytes> DatagramSeeds() {
  const ConnectToken token = BareServer().Issue();
  const Bytes payload = {static_cast<uint8_t>(PacketType::kPayload), 99, 0, 0, 0, 0, 0, 0, 0, 1, 2};
  std::vector<Record> talk(5, {kGenuine});
  talk.insert(talk.end(),
              {{kSealedToServer, payload}, {kSealedToClient, payload}, {kRawToClient, payload}});

  // A private token is its client, the same terms as the public one ends with, and the user data.
  constexpr size_t kTermsAt = 13 + 3 * 8 + 24 + 1024;
  constexpr size_t kTermsBytes = 2 * 4 + 7 + 2 * 32;
  const Bytes whole = WriteConnectToken(token);
  Bytes plain(8, 1);
  WireWriter out(plain);
  out.PutBytes(View(whole).subspan(kTermsAt, kTermsBytes));
  out.PutBytes(View(OpenToken(token.sealed, kTokenKey)->user_data).first(48));

  std::vector<Record> payloads;
  Channels peer = BusyChannels();
  ChannelInbox inbox;
  BusyChannels().Flush({}, [&](View sent) { Require(peer.Receive(sent, {}, inbox), "no seed"); });
  peer.Flush(kKeepAliveInterval,
             [&](View sent) { payloads.push_back({kChannels, {sent.begin(), sent.end()}}); });
  return {JoinRecords(talk), JoinRecords(payloads), SoleInput(kPrivateToken, plain),
          SoleInput(kRawToServer, WriteRequest(token.sealed)),
          SoleInput(kPublicToken, View(whole).first(kTermsAt + kTermsBytes))};
}

}  // namespace phalanx::fuzz
