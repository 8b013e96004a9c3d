#pragma once

#include <string>
#include <vector>

#include "bake/read/diagnostics.h"
#include "bake/roots/asset_graph.h"

// A content folder's packs.toml, which says which of its files are roots.

namespace phalanx {

// The scenarios that are roots. With no filters, they are scenarios/*.toml.
std::vector<std::string> ScenariosToBake(const std::string& folder, Diagnostics& diagnostics);

// Adds the files that are copied, and those that they need. Gives the roots.
std::vector<size_t> AddCopiedFiles(const std::string& folder, AssetGraph& graph,
                                   Diagnostics& diagnostics);

}  // namespace phalanx
