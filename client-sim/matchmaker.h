#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/status.h"

namespace phalanx {

// What one bot asks of a server's POST /v1/join.
struct Application {
  std::string url;
  std::string admin_token;  // May be empty.
  std::string name;
  bool lockstep = false;
  bool spectate = false;
  std::string slot;    // By name; if empty, any free one.
  std::string rejoin;  // From the last answer, so that the next token is for the same slot.
};

// Waits for the answer, and gives the connect token.
absl::StatusOr<std::vector<uint8_t>> RequestToken(Application& application);

}  // namespace phalanx
