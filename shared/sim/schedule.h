#pragma once

namespace phalanx {

class Registry;

// Adds every built-in system, in the order of the tick.
void AddSchedule(Registry& registry);

}  // namespace phalanx
