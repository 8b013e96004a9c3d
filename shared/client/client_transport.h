#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "net/channels.h"
#include "net/netcode_client.h"

namespace phalanx {

// A client's end of one connection: its channels, carried in netcode's packets. It lives for one
// token. Its owner decides when to connect again, and what the messages mean.
struct ClientTransport {
  // What one packet from the server brought.
  struct Arrival {
    bool is_well_formed = false;  // Otherwise the connection must end.
    // The owner should flush before it handles the messages: that may be slow, and a transfer's
    // pace depends on its acks.
    bool needs_ack = false;
    ChannelInbox inbox;  // But for the bulk messages, which go to `transfers`.
  };

  ClientTransport(std::span<const uint8_t> token, DatagramSink send, NetTime now);

  // Nothing unless the datagram carries a payload of this connection.
  std::optional<Arrival> Receive(const Address& from, std::span<const uint8_t> datagram,
                                 NetTime now);
  // Sends what the channels have, once it is connected.
  void Flush(NetTime now);

  bool is_connected() const { return netcode.state() == NetcodeState::kConnected; }

  NetcodeClient netcode;
  Channels channels;
  // Bulk messages can overtake the Welcome, so they wait here until the owner takes them.
  std::vector<std::vector<uint8_t>> transfers;
};

}  // namespace phalanx
