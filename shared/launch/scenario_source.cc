#include "launch/scenario_source.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <vector>

#include "bake/bind/rules_choice.h"
#include "bake/scenario/bake.h"
#include "io/spelling.h"
#include "sim/core/rules.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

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

}  // namespace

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

}  // namespace phalanx
