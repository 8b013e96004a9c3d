#pragma once

#include <vector>

#include "assets/manifest.h"
#include "assets/pack_file.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

// The simulation's pack as four assets that change for different reasons, so that a changed cell
// does not send the map again: "scenario", "tables", "animation" and "map", in that order.
std::vector<Asset> SplitPack(const Pack& pack);

// Compresses each asset of SplitPack into a pack file of its own.
std::vector<SealedPack> SealParts(const Pack& pack);

// Reassembles the simulation's pack from untrusted parts, and validates it.
[[nodiscard]] Failure JoinPack(std::span<const Asset> parts, const Registry& registry, Pack& pack);

}  // namespace phalanx
