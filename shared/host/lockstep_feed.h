#pragma once

#include <future>
#include <span>
#include <vector>

#include "host/peer.h"
#include "sim/world.h"

namespace phalanx {

// Serves lockstep clients: a snapshot to start from, then each tick's commands and hash. Clients
// that ask at about the same time share one snapshot, so joining costs the same at any age of the
// match.
class LockstepFeed {
 public:
  // With std::launch::async, snapshots are compressed off the caller's thread.
  LockstepFeed(const World& world, std::launch compression)
      : world_(world), compression_(compression) {}

  // Call it after each tick. It gives the message for those that are subscribed.
  SharedBytes OnTick(std::span<const Command> commands);

  // Starts or finishes giving the peer the snapshot that it wants, if any.
  void Serve(Peer& peer, NetTime now);

 private:
  const World& world_;
  std::launch compression_;
  std::shared_future<SharedBytes> snapshot_;  // While it is recent.
  std::vector<SharedBytes> frames_since_;
};

}  // namespace phalanx
