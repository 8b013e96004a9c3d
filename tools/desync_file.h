#pragma once

#include <string>
#include <vector>

#include "io/status.h"
#include "math/tick.h"
#include "state/diff.h"

namespace phalanx {

// What a server writes beside its replay when a client loses sync.
struct DesyncFile {
  std::string player;
  Tick tick;
  std::vector<Difference> differences;  // The server's values are on the left.
};

absl::StatusOr<DesyncFile> ReadDesyncFile(const std::string& path);

}  // namespace phalanx
