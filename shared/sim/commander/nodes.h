#pragma once

#include <span>

#include "sim/core/node_type.h"

namespace phalanx {

// The nodes of a commander's tree.
std::span<const NodeType> CommanderNodes();

}  // namespace phalanx
