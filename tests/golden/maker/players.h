#pragma once

#include <vector>

#include "sim/world.h"

namespace phalanx {

// What restless players would send for the world's next tick. The commands are drawn from the
// registry's declarations, so a new one joins the golden battles by itself. A few are refused.
std::vector<Command> DrawCommands(const World& world);

}  // namespace phalanx
