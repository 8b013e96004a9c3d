#include <fmt/core.h>

#include <filesystem>

#include "bake/bake.h"
#include "bake/text.h"
#include "program/installation.h"
#include "program/summary.h"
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

// Checks a folder's tables and each of its scenarios.
std::vector<absl::Status> CheckFolder(const std::string& folder, const Registry& registry) {
  const absl::StatusOr<std::string> standard = FindStandardContent();
  if (!standard.ok()) return {standard.status()};
  const absl::Status tables = BakeMod(folder, {*standard}, registry).status();
  std::vector<absl::Status> results = {tables};
  for (const std::string& scenario : ScenariosIn(folder)) {
    results.push_back(BakeScenario(scenario, {*standard}, registry).status());
  }
  return results;
}

absl::Status Check(const ContentOptions& options, const Registry& registry) {
  const std::string& path = options.scenario.name;
  std::error_code ignored;
  const std::vector<absl::Status> results =
      fs::is_directory(path, ignored)
          ? CheckFolder(path, registry)
          : std::vector{LoadScenario(options.scenario, registry).status()};
  Diagnostics diagnostics;
  for (const absl::Status& result : results) diagnostics.Add(result);
  if (options.json) {
    const std::vector<std::string>& errors = diagnostics.errors();
    PrintJson(Json()
                  .Set("ok", diagnostics.ok())
                  .Set("errors", Json::Array(errors.begin(), errors.end())));
  } else if (diagnostics.ok()) {
    fmt::print("{}: no errors\n", path);
  }
  return diagnostics.ToStatus();
}

absl::Status Build(const ContentOptions& options, const Registry& registry) {
  if (options.output.empty()) return BadInput("content build needs -o FILE");
  PHALANX_RETURN_IF_ERROR(CheckOutput(options.output, options.force, {options.scenario.name}));
  PHALANX_ASSIGN_OR_RETURN(const auto pack, LoadScenario(options.scenario, registry));
  const std::vector<uint8_t> bytes = SavePack(*pack);
  PHALANX_RETURN_IF_ERROR(WriteFile(options.output, bytes, ReplaceIf(options.force)));
  const std::string hash = FormatHash(HashBytes(bytes));
  if (options.json) {
    PrintJson(Json().Set("file", options.output).Set("bytes", bytes.size()).Set("hash", hash));
  } else {
    fmt::print("{}: {} bytes, hash {}\n", options.output, bytes.size(), hash);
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
  for (const auto& [original, copy] : copies) {
    fs::create_directories(copy.parent_path());
    PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(original, kMaxTextBytes));
    PHALANX_RETURN_IF_ERROR(WriteFile(copy, bytes, ReplaceIf(options.force)));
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
  init.Text("DIR", options->output, "The folder to write");
  AddForceFlag(init, options->force);
  init.Examples({"phalanx content init my-mod"});
  init.Does([options] { return Init(*options); });

  Subcommand check = parent.Add("check", "List every error in a scenario or a mod");
  check.Text("PATH", options->scenario.name, "A scenario, a built pack or a mod's folder");
  AddJsonFlag(check, options->json);
  check.Examples({"phalanx content check gates.toml", "phalanx content check my-mod"});
  check.Does([options, &registry] { return Check(*options, registry); });

  Subcommand build = parent.Add("build", "Bake a scenario into one pack file");
  AddScenarioOptions(build, options->scenario);
  build.Text("-o,--output FILE", options->output, "The pack to write");
  AddJsonFlag(build, options->json);
  AddForceFlag(build, options->force);
  build.Examples({"phalanx content build gates.toml -o gates.pack"});
  build.Does([options, &registry] { return Build(*options, registry); });

  Subcommand nodes = parent.Add("nodes", "Print the tree nodes as a palette for Groot2");
  nodes.Examples({"phalanx content nodes > palette.xml"});
  nodes.Does([&registry] {
    fmt::print("{}", NodePalette(registry));
    return absl::OkStatus();
  });

  Subcommand reference = parent.Add("reference", "Print every table, key and command, as Markdown");
  reference.Examples({"phalanx content reference > reference.md"});
  reference.Does([&registry] {
    fmt::print("{}",
               ContentReference(registry) + NodeReference(registry) + ScriptReference(registry));
    return absl::OkStatus();
  });
}

}  // namespace phalanx
