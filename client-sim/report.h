#pragma once

#include <deque>

#include "client-sim/bot.h"
#include "client-sim/light_bot.h"

namespace phalanx {

// Prints what the bots saw and measured. Fails if one of them failed or lost sync.
// `auditor` may be null.
absl::Status Report(const std::deque<Bot>& bots, const std::deque<LightBot>& light_bots,
                    const Bot* auditor, bool as_json);

}  // namespace phalanx
