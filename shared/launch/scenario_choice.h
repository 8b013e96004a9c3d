#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bake/scenario/bake_listener.h"

namespace phalanx {

// The scenario that a command line or a matchmaker names, and what it changes in it.
struct ScenarioChoice {
  std::string name;  // A .toml file, a standard scenario, a built pack, or BUILD[/SCENARIO].
  std::optional<uint32_t> agents;
  std::vector<std::string> overrides;  // Each is KEY=VALUE.
  std::string rules;  // A version or "latest", which overrides the scenario's key; or empty.
  std::vector<std::string> mods;  // Folders to lay over the scenario, in order.
  BakeListener listener;
  bool every_figure = false;  // Also of the units that the scenario cannot show.
};

}  // namespace phalanx
