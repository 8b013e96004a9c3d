#pragma once

#include "sim/core/command.h"

namespace phalanx {

// Why the state would refuse a command now. A tick ignores the commands that it refuses, so any
// bytes may be fed to it.
Refusal CheckCommand(const State& state, const Command& command);

}  // namespace phalanx
