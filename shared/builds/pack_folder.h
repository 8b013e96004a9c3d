#pragma once

#include <span>
#include <string>
#include <vector>

#include "assets/manifest.h"
#include "io/file.h"

// A build on disk: manifest.json, and each pack under its hash.

namespace phalanx {

bool IsPackFolder(const std::string& folder);
absl::StatusOr<Manifest> ReadManifest(const std::string& folder);

struct FolderChanges {
  std::vector<uint64_t> written;
  std::vector<uint64_t> removed;
};

// Writes the packs that the folder lacks, then the manifest, and then removes the packs that only
// the old manifest listed. So a failure at any point leaves a whole build. `if_exists` is about a
// folder that holds something other than a build.
absl::StatusOr<FolderChanges> WritePackFolder(std::span<const SealedPack> packs,
                                              const std::string& folder, IfExists if_exists);

// A pack and all that it needs, directly or not.
std::vector<const PackEntry*> WithDependencies(const Manifest& manifest, const PackEntry& root);

}  // namespace phalanx
