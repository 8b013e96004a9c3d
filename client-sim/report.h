#pragma once

#include <memory>
#include <span>

#include "client-sim/bot.h"

namespace phalanx {

// Prints what the bots saw and measured. Fails if one of them failed or lost sync.
// `auditor` may be null.
absl::Status Report(std::span<const std::unique_ptr<Bot>> bots, const Bot* auditor, bool as_json);

}  // namespace phalanx
