#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "bake/roots/asset_graph.h"
#include "bake/scenario/bake.h"

namespace phalanx {

// Adds the figures, languages and copied files of a baked scenario or mod, and gives the roots
// among them. A figure is taken from the folder `cache`, if one is named, when nothing that it is
// made from has changed.
std::vector<size_t> AddArt(const Pack& pack, const ArtSources& sources, const std::string& cache,
                           AssetGraph& graph, Diagnostics& diagnostics);

}  // namespace phalanx
