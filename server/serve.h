#pragma once

#include "io/status.h"
#include "server/options.h"

namespace phalanx {

class Registry;

// Hosts one match until it ends or a signal stops it, and prints the result.
absl::Status Serve(const ServerOptions& options, const Registry& registry);

}  // namespace phalanx
