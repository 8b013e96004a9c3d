#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "tests/host/rig.h"

namespace phalanx::protocol {

inline constexpr NetTime kStep = std::chrono::milliseconds(5);

// One connection of a recorded match. Its place among the plot's roles is its part.
struct Role {
  bool is_follower() const { return request.relay || request.standby; }

  JoinRequest request;
  uint16_t joins = 0;  // At this step.
  // It only fetches the packs for the other clients, in the lobby. So the time that a download
  // takes, which depends on the compressor, shifts nothing in the match.
  bool is_fetcher = false;
};

// Who does what in a protocol's recorded match, and at which step. A change needs a new recording.
struct Plot {
  // Holds the scenario and the recording.
  std::string folder() const {
    return PHALANX_TESTS_DIR "/protocol/protocol-" + std::to_string(protocol);
  }

  uint32_t protocol = 0;
  uint16_t last_step = 0;
  uint16_t promotion_step = 0;  // At which a standby takes the match over.
  std::vector<Role> roles;
  // Makes the host, which waits in its lobby.
  std::unique_ptr<MatchRig> (*open_match)() = nullptr;
  // What an admin does before the host's step.
  void (*direct_host)(MatchRig& rig, uint16_t step) = nullptr;
  // Whether the link loses what the server sends to a client in that step.
  bool (*is_cut_off)(uint8_t part, uint16_t step) = nullptr;
  // The options of a client, but for its token, its socket, its protocols and its packs.
  ClientOptions (*options_of)(uint8_t part) = nullptr;
  // What a player does before its client's update.
  void (*direct_client)(Client& client, uint8_t part, uint16_t step) = nullptr;
};

const Plot& PlotOfProtocol1();
const Plot& PlotOfProtocol2();

}  // namespace phalanx::protocol
