#pragma once

#include <cstdint>
#include <span>

#include "host/ticket.h"
#include "net/packet.h"
#include "tests/protocol/transcript.h"

namespace phalanx::protocol {

// Reads the messages in one direction of a connection, with the keys in the client's own token.
class Wiretap {
 public:
  Wiretap(std::span<const uint8_t> token, uint8_t client, bool from_server);

  // Appends the messages that a datagram completes.
  void Hear(std::span<const uint8_t> datagram, uint16_t step, Transcript& transcript);

 private:
  uint8_t client_;
  bool from_server_;
  SecretKey key_{};
  PacketCodec codec_{kProtocolId};
  ReplayWindow window_;
  Channels channels_{{.reliable_message = 1 << 20, .bulk_message = 1 << 20}};
};

}  // namespace phalanx::protocol
