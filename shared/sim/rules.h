#pragma once

#include <cstdint>

#include "math/fixed.h"

namespace phalanx {

// Everything that may differ between rules versions. A released version's hashes never change, so a
// change of behaviour adds a member here and keeps the old path for the versions before it. The
// defaults are version 1; StandardRegistry gives each later one to Registry::AddRules.
struct Rules {
  static constexpr uint32_t kLatest = 1;  // That StandardRegistry has.

  uint32_t version = 1;
  Fixed gravity = 9.81_fx;        // m/s^2
  Fixed dissolve_seconds = 1_fx;  // To appear, and for a body to vanish.
  Fixed corpse_seconds = 3_fx;    // From a death until the agent's row is free.
  Fixed wall_height = 4_fx;       // Metres, for projectiles to clear.
  Fixed critical_factor = 2_fx;
  Fixed most_dodged = 0.75_fx;
  Fixed morale_for_wipeout = 120_fx;  // What losing every member would cost a squad of courage 1.
  Fixed morale_recovery = 4_fx;       // A second.
  Fixed rout_morale = 25_fx;
  Fixed rally_morale = 60_fx;
};

}  // namespace phalanx
