#pragma once

#include <string>

#include "tests/host/rig.h"
#include "tests/protocol/transcript.h"

// The three ways to play the recorded match: with both ends live, or with either end recorded.

namespace phalanx::protocol {

// Plays live clients on the rig's host, and gives all that is said.
Transcript PlayLive(MatchRig& rig);

// Says to the rig's host what the recorded players said, and gives its answers.
Transcript PlayToHost(MatchRig& rig, const Transcript& recording);

// Says to live clients what the recorded server said, and gives their witnesses' testimony.
std::string PlayToClients(const Transcript& recording);

}  // namespace phalanx::protocol
