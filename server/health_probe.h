#pragma once

#include "io/status.h"
#include "server/options.h"

namespace phalanx {

// Asks the server that has these options, on this computer, for /healthz or /readyz.
absl::Status ProbeHealth(const ServerOptions& options);

}  // namespace phalanx
