#pragma once

#include "sim/core/setup.h"

namespace phalanx {

// Varies each cooldown that a tree has just started, so that an army does not swing in unison. A
// player's hero is left exact, as its client predicts it.
extern const SystemFunction kJitterCooldowns;

}  // namespace phalanx
