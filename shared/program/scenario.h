#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/status.h"
#include "sim/pack/pack.h"

namespace phalanx {

struct ScenarioChoice {
  std::string name;  // A .toml file, a built pack or a standard scenario.
  std::optional<uint32_t> agents;
  std::vector<std::string> overrides;  // Each is KEY=VALUE.
};

// Gives a pack that has passed CheckPack.
absl::StatusOr<std::shared_ptr<const Pack>> LoadScenario(const ScenarioChoice& choice,
                                                         const Registry& registry);

// The scenario files in a content folder, in name order.
std::vector<std::string> ScenariosIn(const std::string& folder);

// The seed that the command line gives, or else the scenario's, or else `otherwise`.
uint64_t ChooseSeed(std::optional<uint64_t> given, const Pack& pack, uint64_t otherwise);

}  // namespace phalanx
