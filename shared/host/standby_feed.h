#pragma once

#include <cstdint>
#include <deque>
#include <future>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "host/peer.h"
#include "host/tick_link.h"

namespace phalanx {

// Sends an origin's journal to its standbys: semi-synchronous replication. While a standby keeps
// up, the link holds each tick back from clients until that standby has stored it. One that falls
// behind is still sent the journal, but nothing waits for it until it has caught up again.
class StandbyFeed {
 public:
  // The longest that clients are kept waiting.
  static constexpr NetTime kPatience = std::chrono::seconds(1);

  // Both must outlive it.
  StandbyFeed(const HostOptions& options, TickLink& link) : options_(options), link_(link) {}

  // The peer must be detached before it is destroyed.
  void Attach(Peer& peer);
  void Detach(const Peer& peer);
  // False if the standby claims what it was never sent.
  [[nodiscard]] bool OnStored(const Peer& peer, uint64_t sequence);
  // Queues what the tick has written, and releases what the standbys have stored.
  void Serve(NetTime now);

  uint32_t in_sync() const;
  uint64_t drops() const { return drops_; }

 private:
  struct Standby {
    Peer* peer = nullptr;
    std::shared_future<SharedBytes> handover;  // While it is being packed.
    std::optional<uint64_t> sent;              // None before the handover.
    std::optional<uint64_t> stored;
    std::deque<std::pair<uint64_t, NetTime>> unstored;  // With the time when each was sent.
    // Set while the link is held for it: the last entry that clients may have heard of unheld.
    std::optional<uint64_t> held_after;
    bool is_in_sync = false;  // It has stored that entry too.
    NetTime next_hold{};
  };

  void Send(const replication::Entry& entry, NetTime now);
  void Send(const replication::Handover& handover, NetTime now);
  void UpdateHold(Standby& standby, NetTime now);
  void SetInSync(Standby& standby, bool in_sync);

  const HostOptions& options_;
  TickLink& link_;
  std::map<uint64_t, Standby> standbys_;  // By their connections' serial numbers.
  // Destroying a future whose task is still running would block, so those of standbys that have
  // gone wait here.
  std::vector<std::shared_future<SharedBytes>> unwanted_;
  uint64_t drops_ = 0;
};

}  // namespace phalanx
