#pragma once

#include "sim/core/node_type.h"

namespace phalanx::legacy {

// FindTarget as rules 1 has it: the nearest agent to whom a straight walk is clear.
const NodeType& NearestTargetNode();

}  // namespace phalanx::legacy
