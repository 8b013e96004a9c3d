#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "net/channels.h"

namespace phalanx {

// Selective repeat over the unreliable channel, for messages that must all arrive but may be read
// in any order. The receiver must ignore duplicates. Unlike the reliable channel, a loss delays
// nothing else, and the sender may give up.
class RepairQueue {
 public:
  // Sends a message, and keeps it until its receipt comes back.
  void Send(Channels& channels, SharedBytes message, NetTime now);
  void OnReceipt(uint64_t receipt);

  // Sends again the messages whose acks are overdue, oldest first. Each call repeats them, so that
  // a second loss does not cost a second round trip. It sends at most twice as much as Send has
  // since the last call, or two packets, so that a dead link costs little. Returns how many it
  // sent.
  size_t Repair(Channels& channels, NetTime now);

  // Whether a message has waited so long that starting afresh is better than repairing it.
  bool IsHopeless(NetTime now) const;
  void Clear() { waiting_.clear(); }

  bool empty() const { return waiting_.empty(); }

 private:
  struct Waiting {
    uint64_t receipt = 0;
    NetTime sent{};
    SharedBytes message;
  };

  std::vector<Waiting> waiting_;  // By rising receipt.
  uint64_t last_receipt_ = 0;
  size_t fresh_bytes_ = 0;
};

}  // namespace phalanx
