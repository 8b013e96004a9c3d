#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assets/art.h"
#include "assets/pack_store.h"
#include "io/status.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

// The packs that draw a scenario, and where they are.
struct ArtPacks {
  std::vector<uint64_t> hashes;
  std::shared_ptr<PackStore> store;

  // Leaves out any pack that the store lacks.
  absl::StatusOr<Art> Open() const;
};

// Reads one scenario of the build in a folder. `wanted` is its name or its pack's file, or empty
// for the only one. `art` may be null.
absl::StatusOr<std::shared_ptr<const Pack>> ReadBuild(const std::string& folder,
                                                      const std::string& wanted,
                                                      const Registry& registry, ArtPacks* art);

}  // namespace phalanx
