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

// Those assets, each in a pack of its own.
std::vector<SealedPack> SealParts(const Pack& pack);

// Puts untrusted parts together again, and checks the whole.
[[nodiscard]] Failure JoinPack(std::span<const Asset> parts, const Registry& registry, Pack& pack);

}  // namespace phalanx
