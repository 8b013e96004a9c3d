#include "launch/scenario.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <set>

#include "assets/pack_parts.h"
#include "bake/bind/rules_choice.h"
#include "bake/packs/build.h"
#include "bake/read/text.h"
#include "builds/pack_folder.h"
#include "io/file.h"
#include "io/spelling.h"
#include "program/command_line.h"
#include "program/installation.h"
#include "program/log.h"
#include "replay/replay.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
#include "sim/core/rules.h"
#include "state/snapshot.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kMaxPackBytes = uint64_t{512} << 20;

bool LooksLikePack(const std::string& path) {
  const absl::StatusOr<File> file = File::OpenToRead(path);
  if (!file.ok()) return false;
  const absl::StatusOr<std::vector<uint8_t>> identifier = file->ReadAt(4, 4);
  return identifier.ok() && std::ranges::equal(*identifier, AsBytes(kPackFormat.identifier));
}

absl::StatusOr<std::shared_ptr<const Pack>> ReadPack(const ScenarioChoice& choice,
                                                     const Registry& registry) {
  PHALANX_RETURN_IF_ERROR(CheckUnchanged(choice));
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(choice.name, kMaxPackBytes));
  auto pack = std::make_shared<Pack>();
  if (const Failure failure = LoadPack(bytes, registry, *pack))
    return BadInput(choice.name + ": " + *failure);
  return pack;
}

// A build keeps the rules that it was made with.
absl::StatusOr<std::shared_ptr<const Pack>> CheckOwnRules(
    const ScenarioChoice& choice, const Registry& registry,
    absl::StatusOr<std::shared_ptr<const Pack>> pack) {
  if (!pack.ok() || choice.rules.empty()) return pack;
  PHALANX_ASSIGN_OR_RETURN(const uint32_t rules, ParseRules(choice.rules, registry));
  if (rules == (*pack)->rules()) return pack;
  return BadInput(fmt::format("{}: was built with rules {}; --rules needs the scenario's source",
                              choice.name, (*pack)->rules()));
}

// The scenario files in a content folder, in name order.
std::vector<std::string> ScenariosIn(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code error;
  for (fs::directory_iterator entry(folder + "/scenarios", error), end; entry != end;
       entry.increment(error)) {
    if (entry->path().extension() == ".toml") paths.push_back(entry->path().string());
  }
  std::ranges::sort(paths);
  return paths;
}

// Warns once for each file, though a sweep or a server bakes it many times.
void SuggestRulesKey(const std::string& scenario) {
  static std::mutex mutex;
  static std::set<std::string> told;
  if (const std::scoped_lock lock(mutex); !told.insert(scenario).second) return;
  Log(LogLevel::kInfo,
      "{}: has no `rules` key, so it plays as in release 1.0; to move on, put `rules = {}` on its "
      "first line",
      scenario, Rules::kLatest);
}

}  // namespace

void AddRulesOption(Subcommand& command, std::string& rules) {
  command.Text({"--rules", "N|latest"}, rules, "The rules version, in place of the scenario's own");
}

void AddModOption(Subcommand& command, std::vector<std::string>& mods) {
  command.Texts({"--mod", "DIR"}, mods, "Lay a mod over the scenario; may be repeated");
}

void AddSetOption(Subcommand& command, std::vector<std::string>& overrides) {
  command.Texts({"--set", "KEY=VALUE"}, overrides,
                "Override a value, such as units.archer.range=30");
}

absl::Status CheckUnchanged(const ScenarioChoice& choice) {
  if (!choice.mods.empty())
    return BadInput(choice.name + ": is a built pack; --mod needs the scenario's source");
  if (!choice.agents && choice.overrides.empty()) return absl::OkStatus();
  return BadInput(choice.name + ": is a built pack; --agents and --set need the scenario's source");
}

absl::StatusOr<BakeOptions> BakeOptionsFor(const ScenarioChoice& choice, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const std::string standard, FindStandardContent());
  BakeOptions options{standard, choice.agents, choice.overrides, FindCache(), {}, SuggestRulesKey};
  options.mods = choice.mods;
  options.listener = choice.listener;
  options.every_figure = choice.every_figure;
  const char* variable = std::getenv("PHALANX_RULES");
  std::string_view given_by = "PHALANX_RULES";
  std::string_view text = variable != nullptr ? variable : "";
  for (const std::string_view setting : choice.overrides) {
    const size_t equals = setting.find('=');
    if (equals != std::string::npos && FoldName(Trim(setting.substr(0, equals))) == "rules")
      std::tie(given_by, text) = std::pair("--set", Trim(setting.substr(equals + 1)));
  }
  if (!choice.rules.empty())
    std::tie(given_by, text) = std::pair("--rules", std::string_view(choice.rules));
  if (text.empty()) return options;
  const absl::StatusOr<uint32_t> rules = ParseRules(text, registry);
  if (!rules.ok()) return BadInput(fmt::format("{}: {}", given_by, Message(rules.status())));
  options.rules = *rules;
  return options;
}

ArtPacks ArtInCache(std::vector<uint64_t> hashes) {
  return {std::move(hashes), std::make_shared<PackStore>(FindCache())};
}

// A file of that name comes before a standard scenario.
absl::StatusOr<std::string> FindScenarioSource(const std::string& name,
                                               const BakeOptions& options) {
  const std::string standard =
      StandardContentFor(options.standard_content, options.rules.value_or(Rules::kLatest));
  std::error_code error;
  if (name.find_first_of("./") != std::string::npos || fs::is_regular_file(name, error))
    return name;
  std::vector<std::string> known;
  for (const std::string& path : ScenariosIn(standard)) {
    known.push_back(fs::path(path).stem().string());
    if (FoldName(known.back()) == FoldName(name)) return path;
  }
  for (const std::string& path : ScenariosIn(options.standard_content)) {
    if (FoldName(fs::path(path).stem().string()) == FoldName(name))
      return BadInput(
          fmt::format("the standard scenario {} needs `--rules {}`", Quote(name), Rules::kLatest));
  }
  return BadInput(fmt::format("{} is neither a file nor a standard scenario{}", Quote(name),
                              Suggest(name, known)));
}

absl::StatusOr<std::shared_ptr<const Pack>> LoadScenario(const ScenarioChoice& choice,
                                                         const Registry& registry, ArtPacks* art) {
  std::error_code error;
  const fs::path given(choice.name);
  const bool is_build = IsPackFolder(choice.name);
  const bool is_in_build = given.has_parent_path() && IsPackFolder(given.parent_path()) &&
                           given.extension() != ".toml" && !LooksLikePack(choice.name);
  if (is_build || is_in_build) {
    PHALANX_RETURN_IF_ERROR(CheckUnchanged(choice));
    return CheckOwnRules(choice, registry,
                         is_build
                             ? ReadBuild(choice.name, "", registry, art)
                             : ReadBuild(given.parent_path(), given.filename(), registry, art));
  }
  if (art != nullptr) *art = ArtInCache({});
  if (fs::is_regular_file(choice.name, error)) {
    if (LooksLikePack(choice.name))
      return CheckOwnRules(choice, registry, ReadPack(choice, registry));
    if (LooksLikeReplay(choice.name))
      return BadInput(choice.name + ": is a replay, not a scenario");
  }
  PHALANX_ASSIGN_OR_RETURN(const BakeOptions options, BakeOptionsFor(choice, registry));
  PHALANX_ASSIGN_OR_RETURN(const std::string path, FindScenarioSource(choice.name, options));
  ArtSources sources;
  PHALANX_ASSIGN_OR_RETURN(Pack pack, BakeScenario(path, options, registry, &sources));
  if (art != nullptr) {
    PHALANX_ASSIGN_OR_RETURN(const std::vector<SealedPack> packs, BakeArt(pack, sources, options));
    for (const SealedPack& sealed : packs) art->hashes.push_back(art->store->Keep(sealed.bytes));
  }
  return std::make_shared<const Pack>(std::move(pack));
}

uint64_t ChooseSeed(std::optional<uint64_t> given, const Pack& pack, uint64_t otherwise) {
  return given.value_or(pack.settings[0].has_seed ? pack.settings[0].seed : otherwise);
}

absl::StatusOr<uint16_t> FindSlot(std::string_view name, const Pack& pack) {
  std::vector<std::string> known;
  for (const Slot& slot : pack.slots) known.emplace_back(pack.Read(slot.name));
  const auto named = std::ranges::find(known, FoldName(name), FoldName);
  if (named != known.end()) return static_cast<uint16_t>(named - known.begin());
  for (uint32_t slot = 0; slot < known.size(); ++slot) {
    if (name == std::to_string(slot)) return static_cast<uint16_t>(slot);
  }
  return BadInput(fmt::format("there is no slot {}{}", Quote(name), Suggest(name, known)));
}

}  // namespace phalanx
