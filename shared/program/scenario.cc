#include "program/scenario.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "bake/bake.h"
#include "io/file.h"
#include "io/spelling.h"
#include "program/installation.h"
#include "replay/replay.h"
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
  if (choice.agents || !choice.overrides.empty()) {
    return BadInput(choice.name +
                    ": is a built pack; --agents and --set need the scenario's source");
  }
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(choice.name, kMaxPackBytes));
  auto pack = std::make_shared<Pack>();
  if (const Failure failure = LoadPack(bytes, registry, *pack))
    return BadInput(choice.name + ": " + *failure);
  return pack;
}

// A file of that name comes before a standard scenario.
absl::StatusOr<std::string> FindSource(const std::string& name, const std::string& standard) {
  std::error_code error;
  if (name.find_first_of("./") != std::string::npos || fs::is_regular_file(name, error))
    return name;
  std::vector<std::string> known;
  for (const std::string& path : ScenariosIn(standard)) {
    known.push_back(fs::path(path).stem().string());
    if (FoldName(known.back()) == FoldName(name)) return path;
  }
  return BadInput(fmt::format("{} is neither a file nor a standard scenario{}", Quote(name),
                              Suggest(name, known)));
}

}  // namespace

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

absl::StatusOr<std::shared_ptr<const Pack>> LoadScenario(const ScenarioChoice& choice,
                                                         const Registry& registry) {
  std::error_code error;
  if (fs::is_regular_file(choice.name, error)) {
    if (LooksLikePack(choice.name)) return ReadPack(choice, registry);
    if (LooksLikeReplay(choice.name))
      return BadInput(choice.name + ": is a replay, not a scenario");
  }
  PHALANX_ASSIGN_OR_RETURN(const std::string standard, FindStandardContent());
  PHALANX_ASSIGN_OR_RETURN(const std::string path, FindSource(choice.name, standard));
  PHALANX_ASSIGN_OR_RETURN(
      Pack pack, BakeScenario(path, {standard, choice.agents, choice.overrides}, registry));
  return std::make_shared<const Pack>(std::move(pack));
}

uint64_t ChooseSeed(std::optional<uint64_t> given, const Pack& pack, uint64_t otherwise) {
  return given.value_or(pack.settings[0].has_seed ? pack.settings[0].seed : otherwise);
}

}  // namespace phalanx
