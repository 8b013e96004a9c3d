#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "assets/manifest.h"
#include "bake/scenario/bake.h"

namespace phalanx {

class Registry;

// Bakes scenarios, each with all that it needs. A scenario's pack is named "scenarios/STEM".
absl::StatusOr<std::vector<SealedPack>> BakePacks(std::span<const std::string> scenarios,
                                                  const BakeOptions& options,
                                                  const Registry& registry);

// Bakes only the art, for a simulation pack that is already baked.
absl::StatusOr<std::vector<SealedPack>> BakeArt(const Pack& pack, const ArtSources& sources,
                                                const BakeOptions& options);

}  // namespace phalanx
