#pragma once

#include <cstdint>

#include "math/fixed.h"

namespace phalanx {

// The constants of one rules version. A released version's hashes never change, so its values stay
// as they are. The defaults are version 1; StandardRegistry gives each later one to
// Registry::AddRules. A number that designers may tune belongs in a table instead.
struct Rules {
  static constexpr uint32_t kLatest = 2;  // That StandardRegistry has.

  uint32_t version = 1;
  Fixed gravity = 9.81_fx;        // m/s^2
  Fixed dissolve_seconds = 1_fx;  // To appear, and for a body to vanish.
  Fixed corpse_seconds = 3_fx;    // From a death until the agent's row is free.
  Fixed wall_height = 4_fx;       // Metres, for projectiles to clear.

  // Whether the tick and the hash leave out the rows that no agent has had yet, and spawning takes
  // the lowest free rows and old squads' numbers, so that those in use stay few.
  bool packs_rows = false;

  // Whether a buff's `becomes` replaces an earlier one, and lets the skill in hand go on where both
  // units have one animation set. Otherwise the later buff is dropped, and the skill is cancelled.
  bool chains_transformations = false;

  // The ticks in which a tick's hash comes round to every block of the state. With 1 it is the hash
  // of the whole state.
  uint32_t hash_period = 1;

  // The most ticks for which a crossfade is left alone before it is next looked at.
  uint8_t longest_crossfade_wait = 1;
};

}  // namespace phalanx
