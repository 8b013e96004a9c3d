#pragma once

#include <chrono>
#include <cstdint>
#include <memory>

#include "tests/host/rig.h"

// Who does what in the recorded match, and at which step. A change here needs a new recording.

namespace phalanx::protocol {

inline constexpr NetTime kStep = std::chrono::milliseconds(5);
inline constexpr uint16_t kLastStep = 3000;

// The first two clients only fetch the packs for the others, in the lobby. So the time that a
// download takes, which depends on the compressor, shifts nothing in the match.
enum Part : uint8_t { kStreamedFetcher, kLockstepFetcher, kRed, kBlue, kLaggard, kParts };

struct Role {
  JoinRequest request;
  uint16_t joins = 0;
};
Role RoleOf(uint8_t part);

// The standard registry, with a game's column, command and event.
const Registry& GameRegistry();

// The recorded match's host, which waits in its lobby.
std::unique_ptr<MatchRig> OpenMatch();

// Makes the host's next step.
void DirectHost(MatchRig& rig, uint16_t step);

// Whether the link loses what the server sends to a client in that step.
bool IsCutOff(uint8_t part, uint16_t step);

// The options of a client, but for its token, its socket and its packs.
ClientOptions OptionsOf(uint8_t part);

// Makes a client's next step.
void DirectClient(Client& client, uint8_t part, uint16_t step, NetTime now);

}  // namespace phalanx::protocol
