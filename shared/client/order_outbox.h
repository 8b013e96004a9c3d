#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>

#include "net/channels.h"
#include "sim/core/command.h"

namespace phalanx {

// Keeps a player's commands until the server has them, across any number of connections. They are
// numbered, so that the server takes each once.
class OrderOutbox {
 public:
  static constexpr size_t kMostWaiting = 4096;

  OrderOutbox();

  // False if too many are waiting.
  [[nodiscard]] bool Push(const Command& command);
  // Sends the commands that this connection has not carried yet, and drops those that the server
  // has acked.
  void Send(Channels& channels);
  void OnConnectionLost() { sent_ = 0; }

 private:
  struct Entry {
    SharedBytes message;
    int64_t mark = 0;  // From Channels::SendReliable, once it is sent.
  };

  uint64_t session_;
  uint32_t next_number_ = 0;
  std::deque<Entry> waiting_;
  size_t sent_ = 0;  // This many of them, from the front, on this connection.
};

}  // namespace phalanx
