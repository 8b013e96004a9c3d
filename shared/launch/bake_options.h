#pragma once

#include "io/status.h"
#include "launch/scenario_choice.h"

namespace phalanx {

class Registry;
struct BakeOptions;

// The options with which to bake a choice. Its rules come from --rules, or else from
// `--set rules=N`, or else from PHALANX_RULES.
absl::StatusOr<BakeOptions> BakeOptionsFor(const ScenarioChoice& choice, const Registry& registry);

}  // namespace phalanx
