#include "tests/protocol/wiretap.h"

#include <gtest/gtest.h>

namespace phalanx::protocol {

Wiretap::Wiretap(std::span<const uint8_t> token, uint8_t client, bool from_server)
    : client_(client), from_server_(from_server) {
  const SessionTerms terms = ReadConnectToken(token).value().terms;
  key_ = from_server ? terms.server_to_client : terms.client_to_server;
}

void Wiretap::Hear(std::span<const uint8_t> datagram, uint16_t step, Transcript& transcript) {
  if (ClaimedType(datagram) != PacketType::kPayload) return;
  ChannelInbox inbox;
  ASSERT_TRUE(channels_.Receive(codec_.Open(datagram, key_, window_).value().body, {}, inbox));
  const auto note = [&](Lane lane, const std::vector<std::vector<uint8_t>>& messages) {
    for (const auto& bytes : messages)
      transcript.push_back({step, client_, from_server_, lane, bytes});
  };
  note(Lane::kReliable, inbox.reliable);
  note(Lane::kBulk, inbox.bulk);
  note(Lane::kUnreliable, inbox.unreliable);
}

}  // namespace phalanx::protocol
