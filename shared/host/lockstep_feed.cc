#include "host/lockstep_feed.h"

#include "compress/zstd.h"
#include "sim/content/pack.h"
#include "stream/messages.h"

namespace phalanx {
namespace {

// A joiner simulates the ticks since its snapshot, so an older one would slow it.
constexpr Fixed kSnapshotLifeSeconds = 1_fx;
constexpr NetTime kSnapshotInterval = std::chrono::seconds(2);

SharedBytes SnapshotMessage(const std::vector<uint8_t>& state, uint64_t hash) {
  const std::vector<uint8_t> compressed = Compress(state);
  return ShareBytes(WriteMessage(wire::CreateSnapshotDirect, hash, &compressed));
}

}  // namespace

SharedBytes LockstepFeed::OnTick(std::span<const Command> commands) {
  std::vector<uint8_t> bytes;
  EncodeCommands(commands, bytes);
  SharedBytes frame = ShareBytes(WriteMessage(wire::CreateFrameDirect, world_.tick().count,
                                              world_.hash(), commands.empty() ? nullptr : &bytes));
  if (!snapshot_.valid()) return frame;
  frames_since_.push_back(frame);
  // Destroying a future whose task is still running would block.
  if (std::ssize(frames_since_) > world_.pack().rate().Ticks(kSnapshotLifeSeconds) &&
      IsReady(snapshot_)) {
    snapshot_ = {};
    frames_since_.clear();
  }
  return frame;
}

void LockstepFeed::Serve(Peer& peer, NetTime now) {
  auto& lockstep = peer.lockstep;
  // A client is sent one snapshot at a time, and not often, however often it asks.
  const bool may_start =
      !lockstep.subscribed || (now >= lockstep.next_snapshot && !lockstep.snapshot.valid() &&
                               peer.channels.bulk_backlog() == 0);
  if (lockstep.wants_snapshot && may_start) {
    if (!snapshot_.valid()) {
      snapshot_ = std::async(compression_, SnapshotMessage, world_.Save(), world_.hash());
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
