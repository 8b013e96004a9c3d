#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "client/client_transport.h"

namespace phalanx {

// A connection to a server that renews itself, for programs that need the server's messages and not
// a whole Client: a relay, and a load test's light bots. It owns no socket and no clock.
class ServerConnection {
 public:
  struct Options {
    // Gives a new connect token for each connection, or nothing if it has none yet.
    std::function<std::optional<std::vector<uint8_t>>()> token;
    DatagramSink send;
    std::vector<uint8_t> hello;  // The first message of each connection.
  };

  explicit ServerConnection(Options options) : options_(std::move(options)) {}

  // Returns the messages that a datagram completes. None comes before the server's first reliable
  // one, which is its Welcome or its Farewell.
  std::vector<std::vector<uint8_t>> Receive(const Address& from, std::span<const uint8_t> datagram,
                                            NetTime now);
  // Connects if there is no connection, and sends what is due. If the connection, or an attempt at
  // one, has just ended, it returns how.
  std::optional<NetcodeState> Update(NetTime now);
  // Sends what is queued. Update does so too.
  void Flush(NetTime now);
  // Ends the connection. The next Update starts another.
  void Disconnect(NetTime now);

  // The same, without telling the server.
  void Abandon() { link_.reset(); }

  // These do nothing while there is no connection.
  void SendReliable(std::vector<uint8_t> message);
  void SendUnreliable(std::vector<uint8_t> message);

  // Whether there is a connection, or an attempt at one.
  bool is_open() const { return link_.has_value(); }
  // Whether the server has answered on the present connection.
  bool is_answered() const { return link_ && link_->is_answered; }
  // Whether the next Update sends a packet in any case.
  bool ack_due(NetTime now) const { return link_ && link_->channels.ack_due(now); }
  uint64_t bytes_received() const { return bytes_received_; }  // With IP and UDP headers.

 private:
  struct Link : ClientTransport {
    bool is_answered = false;
  };

  Options options_;
  std::optional<Link> link_;
  NetTime next_attempt_{};
  uint64_t bytes_received_ = 0;
};

}  // namespace phalanx
