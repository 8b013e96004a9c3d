#pragma once

#include <string>

#include "tests/protocol/plot.h"
#include "tests/protocol/transcript.h"

// The three ways to play a recorded match: with both ends live, or with either end recorded.

namespace phalanx::protocol {

// Plays live clients on the rig's host, and gives all that is said.
Transcript PlayLive(const Plot& plot, MatchRig& rig);

// Says to the rig's host what the recorded clients said, and gives its answers. Packs are asked
// for by hashes that depend on the compressor, so the fetchers and every Want are left out.
Transcript PlayToHost(const Plot& plot, MatchRig& rig, const Transcript& recording);

// Says to live clients what the recorded server said, and gives their witnesses' testimony.
std::string PlayToClients(const Plot& plot, const Transcript& recording);

}  // namespace phalanx::protocol
