#pragma once

#include <filesystem>
#include <vector>

#include "assets/pack_file.h"
#include "io/status.h"

namespace phalanx {

// Writes nothing unless every file can be written. An existing file with the same contents is not
// an error.
absl::Status WriteFiles(std::vector<Asset> files, const std::filesystem::path& folder, bool force);

}  // namespace phalanx
