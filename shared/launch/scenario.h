#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assets/art.h"
#include "assets/pack_store.h"
#include "bake/scenario/bake_listener.h"
#include "builds/read_build.h"
#include "io/status.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

class Subcommand;
struct BakeOptions;

struct ScenarioChoice {
  std::string name;  // A .toml file, a standard scenario, a built pack, or BUILD[/SCENARIO].
  std::optional<uint32_t> agents;
  std::vector<std::string> overrides;  // Each is KEY=VALUE.
  std::string rules;  // A version or "latest", which overrides the scenario's key; or empty.
  std::vector<std::string> mods;  // Folders to lay over the scenario, in order.
  BakeListener listener;
  bool every_figure = false;  // Also of the units that the scenario cannot show.
};

// Adds --rules.
void AddRulesOption(Subcommand& command, std::string& rules);

// Add --mod and --set.
void AddModOption(Subcommand& command, std::vector<std::string>& mods);
void AddSetOption(Subcommand& command, std::vector<std::string>& overrides);

// Fails if a choice that names a built pack also changes what only its source could.
absl::Status CheckUnchanged(const ScenarioChoice& choice);

// The options with which to bake a choice. Its rules come from --rules, or else from
// `--set rules=N`, or else from PHALANX_RULES.
absl::StatusOr<BakeOptions> BakeOptionsFor(const ScenarioChoice& choice, const Registry& registry);

// Those packs, in the cache to which the baker writes.
ArtPacks ArtInCache(std::vector<uint64_t> hashes);

// Gives a pack that has passed CheckPack. Art is baked only if it is asked for.
absl::StatusOr<std::shared_ptr<const Pack>> LoadScenario(const ScenarioChoice& choice,
                                                         const Registry& registry,
                                                         ArtPacks* art = nullptr);

// The file of a scenario that is given by its path or by a standard name.
absl::StatusOr<std::string> FindScenarioSource(const std::string& name, const BakeOptions& options);

// The seed that the command line gives, or else the scenario's, or else `otherwise`.
uint64_t ChooseSeed(std::optional<uint64_t> given, const Pack& pack, uint64_t otherwise);

// A slot by its name or its number from 0.
absl::StatusOr<uint16_t> FindSlot(std::string_view name, const Pack& pack);

}  // namespace phalanx
