#pragma once

#include <cstdint>

#include "math/fixed.h"

namespace phalanx {

// Everything that may differ between rules versions. A released version's hashes never change, so a
// change of behaviour adds a member here and keeps the old path for the versions before it.
struct Rules {
  static constexpr uint32_t kLatest = 1;

  uint32_t version = kLatest;
  Fixed gravity = 9.81_fx;        // m/s^2
  Fixed dissolve_seconds = 1_fx;  // To appear, and for a body to vanish.
  Fixed corpse_seconds = 3_fx;    // From a death until the agent's row is free.

  static constexpr Rules ForVersion(uint32_t number) { return {.version = number}; }
};

}  // namespace phalanx
