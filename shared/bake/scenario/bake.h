#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bake/models/model_library.h"
#include "bake/scenario/bake_listener.h"
#include "io/status.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

struct BakeOptions {
  std::string standard_content;  // A folder.
  std::optional<uint32_t> agents;

  // Each is KEY=VALUE: "units.archer.range=30", "time_limit=60", "army.2.count=500".
  std::vector<std::string> overrides;

  std::string cache;              // A folder in which baked figures are kept; or empty.
  std::optional<uint32_t> rules;  // Overrides the scenario's key.
  // Called for a scenario that gets rules 1 only because no rules were chosen.
  std::function<void(const std::string& scenario)> on_default_rules;

  std::vector<std::string> mods;  // Folders to lay over the scenario's rows, below `overrides`.
  // A scenario file whose ground, forces and ending replace the scenario's own; or empty.
  std::string arena;
  BakeListener listener;
  bool every_figure = false;  // Also of the units that the scenario cannot show.
};

// The sources that a bake keeps for baking the art, which the simulation does not need.
struct ArtSources {
  ModelLibrary models;
  std::vector<std::string> model_of_unit;  // Empty where a unit has none.
  std::vector<std::string> folders;        // The standard content, and then each mod.
  std::vector<bool> is_unit_shown;         // Whether its figure is needed. If empty, all are.
};

// Bakes a scenario file, with the content that it names, into a pack that has passed CheckPack. The
// error lists every fault, one to a line. The same sources give the same pack on any machine.
absl::StatusOr<Pack> BakeScenario(const std::string& path, const BakeOptions& options,
                                  const Registry& registry, ArtSources* art = nullptr);

// Bakes a mod's tables over the standard content, with no map or armies. Unless the options
// say otherwise, it has the latest rules that any of its scenarios has.
absl::StatusOr<Pack> BakeMod(const std::string& folder, const BakeOptions& options,
                             const Registry& registry, ArtSources* art = nullptr);

// The first of a mod's scenarios whose `content` names that mod. The mod's rows may need what such
// a scenario declares, such as resources, and then cannot be baked without it.
std::optional<std::string> FindScenarioUsing(const std::string& folder);

}  // namespace phalanx
