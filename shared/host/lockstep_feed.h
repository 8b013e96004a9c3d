#pragma once

#include <future>
#include <vector>

#include "host/peer.h"

namespace phalanx {

// Serves lockstep clients: a snapshot to start from, then each tick's commands and hash. Clients
// that ask at about the same time share one snapshot, so joining costs the same at any age of the
// match.
class LockstepFeed {
 public:
  // Snapshots are asked for over the link, which must outlive this.
  LockstepFeed(TickRate rate, TickLink& link) : rate_(rate), link_(link) {}

  // Call these in the order in which the link brings them.
  void OnFrame(const SharedBytes& frame);
  void OnSnapshot(std::shared_future<SharedBytes> message);
  void ForgetSnapshot();

  // Starts or finishes giving the peer the snapshot that it wants, if any.
  void Serve(Peer& peer, NetTime now);

 private:
  TickRate rate_;
  TickLink& link_;
  bool has_asked_ = false;
  std::shared_future<SharedBytes> snapshot_;  // While it is recent.
  std::vector<SharedBytes> frames_since_;
};

}  // namespace phalanx
