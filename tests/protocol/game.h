#pragma once

#include "sim/core/command.h"
#include "sim/core/registry.h"

namespace phalanx::protocol {

// The standard registry, with a game's column, command and event.
const Registry& GameRegistry();

// That command, which posts that event.
Command TauntCommand(uint8_t slot, Fixed volume);

}  // namespace phalanx::protocol
