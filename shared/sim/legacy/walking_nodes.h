#pragma once

#include <span>

#include "sim/core/node_type.h"

namespace phalanx::legacy {

// March and Attack as rules 1 has them, in which an agent waits for any friend who is in its way.
std::span<const NodeType> WalkingNodes();

}  // namespace phalanx::legacy
