#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "bake/packs/build.h"
#include "bake/read/text.h"
#include "bake/roots/filters.h"
#include "builds/pack_folder.h"
#include "launch/bake_options.h"
#include "launch/scenario_options.h"
#include "launch/scenario_source.h"
#include "launch/summary.h"
#include "program/installation.h"
#include "program/log.h"
#include "sim/core/registry.h"
#include "state/hash_bytes.h"
#include "tools/nodes.h"
#include "tools/options.h"
#include "tools/reference.h"
#include "tools/script_reference.h"
#include "tools/tool.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

struct ContentOptions {
  ScenarioChoice scenario;
  std::string output;
  bool json = false;
  bool force = false;
};

// Each of a mod's scenarios, and its tables and art: by themselves, if no scenario uses them.
void CheckMod(ScenarioChoice choice, const Registry& registry, Diagnostics& diagnostics) {
  choice.every_figure = true;
  const absl::StatusOr<BakeOptions> options = BakeOptionsFor(choice, registry);
  diagnostics.Add(options.status());
  if (!options.ok()) return;
  const std::string& folder = choice.name;
  if (!FindScenarioUsing(folder)) {
    ArtSources sources;
    const absl::StatusOr<Pack> pack = BakeMod(folder, *options, registry, &sources);
    diagnostics.Add(pack.ok() ? BakeArt(*pack, sources, *options).status() : pack.status());
  }
  diagnostics.Add(BakePacks(ScenariosToBake(folder, diagnostics), *options, registry).status());
}

// Opens every pack of a build, as a server or a client would.
void CheckBuild(const std::string& folder, const Registry& registry, Diagnostics& diagnostics) {
  const absl::StatusOr<Manifest> manifest = ReadManifest(folder);
  diagnostics.Add(manifest.status());
  for (const PackEntry& entry : manifest.value_or(Manifest())) {
    const std::string path = (fs::path(folder) / PackFileName(entry.hash)).string();
    const auto bytes = PackStore(folder).Find(entry.hash);
    if (const Failure failure = bytes ? Art().AddPack(*bytes) : "is missing, damaged or cut short")
      diagnostics.Error(Place(path), *failure);
    if (entry.kind == PackKind::kScenario) diagnostics.Add(LoadScenario({path}, registry).status());
  }
}

absl::Status Check(const ContentOptions& options, const Registry& registry) {
  const std::string& path = options.scenario.name;
  std::error_code ignored;
  Diagnostics diagnostics;
  // Each of a mod's scenarios would repeat the warnings about its tables.
  std::vector<std::string> warnings;
  ScenarioChoice choice = options.scenario;
  choice.listener.on_warning = [&warnings](const std::string& warning) {
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  };
  if (IsPackFolder(path)) {
    PHALANX_RETURN_IF_ERROR(CheckUnchanged(choice));
    CheckBuild(path, registry, diagnostics);
  } else if (fs::is_directory(path, ignored)) {
    CheckMod(choice, registry, diagnostics);
  } else {
    ArtPacks art;
    diagnostics.Add(LoadScenario(choice, registry, &art).status());
  }
  for (const std::string& warning : warnings) LogLine(LogLevel::kWarning, warning);
  if (options.json) {
    const std::vector<std::string>& errors = diagnostics.errors();
    PrintJson({{"ok", diagnostics.ok()}, {"errors", errors}, {"warnings", warnings}});
  } else if (diagnostics.ok()) {
    const size_t count = warnings.size();
    fmt::print("{}: no errors{}\n", path,
               count == 0 ? "" : fmt::format(", {} warning{}", count, count == 1 ? "" : "s"));
  }
  return diagnostics.ToStatus();
}

// Writes only the simulation's pack, as one file.
absl::Status BuildFile(const ContentOptions& options, const Registry& registry) {
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.output, options.force, {options.scenario.name}));
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  const std::vector<uint8_t> bytes = SavePack(*pack);
  PHALANX_RETURN_IF_ERROR(WriteFile(options.output, bytes, ReplaceIf(options.force)));
  const std::string hash = FormatHash(HashBytes(bytes));
  if (options.json) {
    PrintJson({{"file", options.output}, {"bytes", bytes.size()}, {"hash", hash}});
  } else {
    fmt::print("{}: {} bytes, hash {}\n", options.output, bytes.size(), hash);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<std::string>> ScenariosToBuild(const std::string& path,
                                                          const BakeOptions& options) {
  if (std::error_code error; !fs::is_directory(path, error)) {
    PHALANX_ASSIGN_OR_RETURN(const std::string source, FindScenarioSource(path, options));
    return std::vector{source};
  }
  Diagnostics diagnostics;
  std::vector<std::string> scenarios = ScenariosToBake(path, diagnostics);
  if (scenarios.empty())
    diagnostics.Error(Place(path), "has nothing to build: no scenarios/*.toml");
  PHALANX_RETURN_IF_ERROR(diagnostics.ToStatus());
  return scenarios;
}

absl::Status Build(const ContentOptions& options, const Registry& registry) {
  if (options.output.empty()) return BadInput("content build needs -o OUT");
  if (options.output.ends_with(".pack")) return BuildFile(options, registry);
  PHALANX_ASSIGN_OR_RETURN(const BakeOptions bake, BakeOptionsFor(options.scenario, registry));
  PHALANX_ASSIGN_OR_RETURN(const auto scenarios, ScenariosToBuild(options.scenario.name, bake));
  PHALANX_ASSIGN_OR_RETURN(const std::vector<SealedPack> packs,
                           BakePacks(scenarios, bake, registry));
  PHALANX_ASSIGN_OR_RETURN(const FolderChanges changes,
                           WritePackFolder(packs, options.output, ReplaceIf(options.force)));
  std::vector<Json> list;
  for (const auto& [entry, bytes] : packs) {
    const bool written = std::ranges::count(changes.written, entry.hash) > 0;
    list.push_back(Json{{"name", entry.name},
                        {"hash", FormatHash(entry.hash)},
                        {"kind", NameOf(entry.kind)},
                        {"bytes", entry.size},
                        {"written", written}});
    if (written && !options.json)
      fmt::print("{} {:>10} bytes  {}\n", FormatHash(entry.hash), entry.size, entry.name);
  }
  if (options.json) {
    PrintJson({{"packs", list},
               {"written", changes.written.size()},
               {"removed", changes.removed.size()}});
  } else {
    fmt::print("{}: {} packs; {} written, {} removed\n", options.output, packs.size(),
               changes.written.size(), changes.removed.size());
  }
  return absl::OkStatus();
}

// The starter mod is kept with the standard content, where the tests play it.
absl::Status Init(const ContentOptions& options) {
  PHALANX_ASSIGN_OR_RETURN(const std::string standard, FindStandardContent());
  const fs::path starter = fs::path(standard) / "starter";
  std::vector<std::pair<fs::path, fs::path>> copies;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(starter)) {
    if (!entry.is_regular_file()) continue;
    const fs::path copy = options.output / entry.path().lexically_relative(starter);
    if (fs::exists(copy)) PHALANX_RETURN_IF_ERROR(CheckOutput(copy, options.force, {entry.path()}));
    copies.emplace_back(entry.path(), copy);
  }
  std::vector<Json> files;
  for (const auto& [original, copy] : copies) {
    files.emplace_back(copy.string());
    fs::create_directories(copy.parent_path());
    PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(original, kMaxTextBytes));
    PHALANX_RETURN_IF_ERROR(WriteFile(copy, bytes, ReplaceIf(options.force)));
  }
  if (options.json) {
    PrintJson({{"files", files}});
    return absl::OkStatus();
  }
  fmt::print(
      "Wrote a mod in {0}. Try:\n  phalanx run {0}/scenarios/duel.toml\n  phalanx content check "
      "{0}\n",
      options.output);
  return absl::OkStatus();
}

}  // namespace

void AddContent(Subcommand& parent, const Registry& registry) {
  const auto options = std::make_shared<ContentOptions>();
  Subcommand init = parent.Add("init", "Write a small working mod to start from");
  init.Text(RequiredArgument("DIR"), options->output, "The folder to write");
  AddJsonFlag(init, options->json);
  AddForceFlag(init, options->force);
  init.Examples({"phalanx content init my-mod"});
  init.Does([options] { return Init(*options); });

  Subcommand check = parent.Add("check", "List every error and warning in a scenario or a mod");
  check.Text(RequiredArgument("PATH"), options->scenario.name,
             "A scenario, a mod's folder or a build");
  AddModOption(check, options->scenario.mods);
  AddSetOption(check, options->scenario.overrides);
  AddRulesOption(check, options->scenario.rules);
  AddJsonFlag(check, options->json);
  check.Examples({"phalanx content check gates.toml", "phalanx content check my-mod",
                  "phalanx content check skirmish --mod my-mod --set units.archer.range=30"});
  check.Does([options, &registry] { return Check(*options, registry); });

  Subcommand build = parent.Add("build", "Bake a scenario, or a mod's folder, into packs");
  AddScenarioOptions(build, options->scenario);
  build.Text({"-o,--output", "OUT"}, options->output,
             "The folder to write or update; or FILE.pack, for only the simulation's data");
  AddJsonFlag(build, options->json);
  AddForceFlag(build, options->force);
  build.Examples(
      {"phalanx content build my-mod -o packs", "phalanx content build gates.toml -o gates.pack"});
  build.Does([options, &registry] { return Build(*options, registry); });

  AddImport(parent);
  AddExport(parent, registry);

  Subcommand nodes = parent.Add("nodes", "Print the tree nodes as a palette for Groot2");
  nodes.Examples({"phalanx content nodes > palette.xml"});
  nodes.Does([&registry] {
    fmt::print("{}", NodePalette(registry.ForRules(registry.latest_rules())));
    return absl::OkStatus();
  });

  Subcommand reference = parent.Add("reference", "Print every table, key and command, as Markdown");
  reference.Examples({"phalanx content reference > reference.md"});
  reference.Does([&registry] {
    const Registry latest = registry.ForRules(registry.latest_rules());
    fmt::print("{}", ContentReference(latest) + NodeReference(latest) + ScriptReference(latest));
    return absl::OkStatus();
  });
}

}  // namespace phalanx
