#pragma once

#include <string>

#include "io/status.h"

namespace phalanx {

// The release number, such as "1.0.0".
std::string ReleaseVersion();

// The folder of the standard content: PHALANX_CONTENT if that is set, otherwise the one that was
// built or installed with the running program.
absl::StatusOr<std::string> FindStandardContent();

// Names the standard content that a game's program was built against. Call it before any thread.
void SetSpareContent(std::string folder);

// The folder in which packs and baked figures are kept: PHALANX_CACHE if that is set, otherwise
// "phalanx" in the user's cache. Empty if there is none. It may not exist yet.
std::string FindCache();

}  // namespace phalanx
