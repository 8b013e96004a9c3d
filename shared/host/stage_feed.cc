#include "host/stage_feed.h"

#include <utility>

#include "sim/content/pack.h"
#include "stream/staging.h"

namespace phalanx {

void SendStaging(const World& world, Peer& peer, bool urgent) {
  if (world.pack().script.file.empty() || !peer.Is(ClientMode::kStreamed)) return;
  if (!urgent && !peer.channels.HasDelivered(peer.streamed.stage_mark)) return;
  const Onlooker viewer{peer.ticket.slot, peer.ticket.team};
  const uint64_t digest = StagingDigest(world.state(), viewer);
  if (std::exchange(peer.streamed.stage_digest, digest) == digest) return;
  peer.streamed.stage_mark =
      peer.channels.SendReliable(ShareBytes(WriteStaging(StagingOf(world.state(), viewer))));
}

}  // namespace phalanx
