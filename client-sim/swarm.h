#pragma once

#include "client-sim/options.h"
#include "io/status.h"

namespace phalanx {

class Registry;

// Joins the bots, plays until the match or their time ends, and prints the report.
absl::Status RunSwarm(const BotOptions& options, const Registry& registry);

}  // namespace phalanx
