#pragma once

#include "io/status.h"
#include "server/options.h"

namespace phalanx {

class Registry;

// Hosts a match, or with --repeat one after another, and prints each one's result.
absl::Status Serve(const ServerOptions& options, const Registry& registry);

}  // namespace phalanx
