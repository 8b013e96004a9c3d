#include "launch/scenario.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "assets/pack_parts.h"
#include "bake/bind/rules_choice.h"
#include "bake/packs/build.h"
#include "builds/pack_folder.h"
#include "io/file.h"
#include "launch/bake_options.h"
#include "launch/scenario_source.h"
#include "program/installation.h"
#include "replay/replay.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"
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

}  // namespace

absl::Status CheckUnchanged(const ScenarioChoice& choice) {
  if (!choice.mods.empty())
    return BadInput(choice.name + ": is a built pack; --mod needs the scenario's source");
  if (!choice.agents && choice.overrides.empty()) return absl::OkStatus();
  return BadInput(choice.name + ": is a built pack; --agents and --set need the scenario's source");
}

ArtPacks ArtInCache(std::vector<uint64_t> hashes) {
  return {std::move(hashes), std::make_shared<PackStore>(FindCache())};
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

}  // namespace phalanx
