#include "host/script_display_feed.h"

#include <utility>

#include "sim/content/pack.h"
#include "stream/script_display.h"

namespace phalanx {

void SendScriptDisplay(const World& world, Peer& peer, bool urgent) {
  if (world.pack().script.file.empty() || !peer.Is(ClientMode::kStreamed)) return;
  if (!urgent && !peer.channels.HasDelivered(peer.streamed.stage_mark)) return;
  const Observer viewer{peer.ticket.slot, peer.ticket.team};
  const uint64_t digest = ScriptDisplayDigest(world.state(), viewer);
  if (std::exchange(peer.streamed.stage_digest, digest) == digest) return;
  peer.streamed.stage_mark = peer.channels.SendReliable(
      ShareBytes(WriteScriptDisplay(ScriptDisplayOf(world.state(), viewer))));
}

}  // namespace phalanx
