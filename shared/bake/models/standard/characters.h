#pragma once

#include <memory>
#include <string>

#include "bake/models/import.h"

namespace phalanx {

// A standard character, such as "archer", as a GLB file.
absl::StatusOr<std::vector<uint8_t>> MakeStandardGlb(const std::string& name);

// That file imported, as any other would be.
absl::StatusOr<std::shared_ptr<const ImportedModel>> ImportStandardModel(const std::string& name);

}  // namespace phalanx
