#pragma once

#include "host/peer.h"
#include "sim/world.h"

namespace phalanx {

// Sends a streamed client its messages and timelines, if they have changed. Unless it is `urgent`,
// that waits for the last such message to arrive, so a busy script cannot swamp a slow link.
void SendScriptDisplay(const World& world, Peer& peer, bool urgent);

}  // namespace phalanx
