#include "host/lockstep_feed.h"

#include <utility>

namespace phalanx {
namespace {

// A joiner simulates the ticks since its snapshot, so an older one would slow it.
constexpr Fixed kSnapshotLifeSeconds = 1_fx;
constexpr NetTime kSnapshotInterval = std::chrono::seconds(2);

}  // namespace

void LockstepFeed::OnFrame(const SharedBytes& frame) {
  if (!snapshot_.valid()) return;
  frames_since_.push_back(frame);
  // Destroying a future whose task is still running would block.
  if (std::ssize(frames_since_) > rate_.Ticks(kSnapshotLifeSeconds) && IsReady(snapshot_))
    ForgetSnapshot();
}

void LockstepFeed::OnSnapshot(std::shared_future<SharedBytes> message) {
  ForgetSnapshot();
  snapshot_ = std::move(message);
}

void LockstepFeed::ForgetSnapshot() {
  has_asked_ = false;
  snapshot_ = {};
  frames_since_.clear();
}

void LockstepFeed::Serve(Peer& peer, NetTime now) {
  auto& lockstep = peer.lockstep;
  // A client is sent one snapshot at a time, and not often, however often it asks.
  const bool may_start =
      !lockstep.subscribed || (now >= lockstep.next_snapshot && !lockstep.snapshot.valid() &&
                               peer.channels.bulk_backlog() == 0);
  if (lockstep.wants_snapshot && may_start) {
    if (!snapshot_.valid()) {
      if (!std::exchange(has_asked_, true)) link_.AskForSnapshot();
      return;
    }
    for (const SharedBytes& frame : frames_since_) peer.channels.SendReliable(frame);
    lockstep = {.wants_snapshot = false,
                .subscribed = true,
                .next_snapshot = now + kSnapshotInterval,
                .snapshot = snapshot_};
  }
  if (lockstep.snapshot.valid() && IsReady(lockstep.snapshot)) {
    peer.channels.SendBulk(lockstep.snapshot.get());
    lockstep.snapshot = {};
  }
}

}  // namespace phalanx
