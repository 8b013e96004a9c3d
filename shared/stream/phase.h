#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace phalanx {

// These numbers are on the wire and in journals.
enum class Phase : uint8_t { kLobby, kRunning, kPaused, kEnded };

inline std::string_view NameOf(Phase phase) {
  return std::array{"lobby", "running", "paused", "ended"}[static_cast<size_t>(phase)];
}

inline const char* PauseNotice(bool paused) {
  return paused ? "the match is paused" : "the match goes on";
}

}  // namespace phalanx
