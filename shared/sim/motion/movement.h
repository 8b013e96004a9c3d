#pragma once

namespace phalanx {

class Registry;

// The movement step: steering, root motion, the crowd, walls and gravity.
void RegisterMovement(Registry& registry);

}  // namespace phalanx
