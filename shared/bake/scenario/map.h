#pragma once

#include <string>

#include "bake/bind/binder.h"
#include "sim/content/pack.h"

namespace phalanx {

// Makes the pack's grid, walls and heights from a scenario's [map], with every length times
// `scale`. Open ground gains cells; a map from a file keeps its cells, which grow.
void BakeMap(const SourceNode& map, const std::string& folder, Fixed scale, Binder& binder,
             Pack& pack, Diagnostics& diagnostics);

}  // namespace phalanx
