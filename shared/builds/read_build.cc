#include "builds/read_build.h"

#include <fmt/core.h>

#include "assets/pack_parts.h"
#include "builds/pack_folder.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

absl::StatusOr<const PackEntry*> FindBuilt(const Manifest& manifest, const std::string& folder,
                                           const std::string& wanted) {
  std::vector<std::string> known;
  const PackEntry* last = nullptr;
  for (const PackEntry& entry : manifest) {
    if (entry.kind != PackKind::kScenario) continue;
    known.push_back(entry.name.substr(entry.name.rfind('/') + 1));
    last = &entry;
    if (known.back() == wanted || PackFileName(entry.hash) == wanted) return last;
  }
  if (wanted.empty() && known.size() == 1) return last;
  if (wanted.empty())
    return BadInput(fmt::format("{0}: has {1} scenarios, so name one as {0}/NAME{2}", folder,
                                known.size(), Suggest("", known)));
  return BadInput(
      fmt::format("{}: has no scenario {}{}", folder, Quote(wanted), Suggest(wanted, known)));
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Pack>> ReadBuild(const std::string& folder,
                                                      const std::string& wanted,
                                                      const Registry& registry, ArtPacks* art) {
  PHALANX_ASSIGN_OR_RETURN(const Manifest manifest, ReadManifest(folder));
  PHALANX_ASSIGN_OR_RETURN(const PackEntry* scenario, FindBuilt(manifest, folder, wanted));
  const auto store = std::make_shared<PackStore>(folder);
  if (art != nullptr) *art = {.store = store};
  std::vector<Asset> parts;
  for (const PackEntry* entry : WithDependencies(manifest, *scenario)) {
    if (IsArt(entry->kind)) {
      if (art != nullptr) art->hashes.push_back(entry->hash);
      continue;
    }
    const auto bytes = store->Find(entry->hash);
    if (const Failure failure =
            bytes ? OpenPack(*bytes, parts) : "is missing, damaged or cut short")
      return BadInput(fmt::format("{}/{}: {}", folder, PackFileName(entry->hash), *failure));
  }
  auto pack = std::make_shared<Pack>();
  if (const Failure failure = JoinPack(parts, registry, *pack))
    return BadInput(folder + ": " + *failure);
  return pack;
}

absl::StatusOr<Art> ArtPacks::Open() const {
  Art art;
  for (const uint64_t hash : hashes) {
    const auto bytes = store->Find(hash);
    if (const Failure failure = bytes ? art.AddPack(*bytes) : std::nullopt)
      return BadInput(PackFileName(hash) + ": " + *failure);
  }
  return art;
}

}  // namespace phalanx
