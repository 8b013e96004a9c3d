#include "builds/pack_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "assets/pack_store.h"
#include "io/path.h"
#include "state/field.h"

namespace phalanx {
namespace {

namespace fs = std::filesystem;

constexpr int kManifestFormat = 1;
constexpr uint64_t kMaxManifestBytes = uint64_t{64} << 20;

std::string ManifestPath(const std::string& folder) { return folder + "/manifest.json"; }

std::string HashText(uint64_t hash) { return fmt::format("{:016x}", hash); }

uint64_t HashIn(const std::string& text) {
  uint64_t hash = 0;
  std::from_chars(text.data(), text.data() + text.size(), hash, 16);
  if (HashText(hash) != text) throw std::invalid_argument("a hash is not 16 hex digits");
  return hash;
}

std::string ManifestText(std::span<const SealedPack> packs) {
  nlohmann::ordered_json json = {{"format", kManifestFormat}, {"packs", nlohmann::json::array()}};
  for (const auto& [entry, bytes] : packs) {
    std::vector<std::string> dependencies(entry.dependencies.size());
    std::ranges::transform(entry.dependencies, dependencies.begin(), HashText);
    json["packs"].push_back({{"name", entry.name},
                             {"hash", HashText(entry.hash)},
                             {"kind", NameOf(entry.kind)},
                             {"bytes", entry.size},
                             {"assets", entry.assets},
                             {"dependencies", dependencies}});
  }
  return json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

PackEntry EntryIn(const nlohmann::json& json) {
  const std::vector<std::string_view> kinds = SplitNames(NamesOf(PackKind{}));
  const auto kind = std::ranges::find(kinds, json.at("kind").get<std::string>());
  if (kind == kinds.end()) throw std::invalid_argument("a pack is of an unknown kind");
  PackEntry entry{HashIn(json.at("hash")), static_cast<PackKind>(kind - kinds.begin()),
                  json.at("bytes"), json.at("name"), json.at("assets")};
  for (const nlohmann::json& hash : json.at("dependencies"))
    entry.dependencies.push_back(HashIn(hash));
  return entry;
}

}  // namespace

bool IsPackFolder(const std::string& folder) {
  std::error_code error;
  return fs::is_regular_file(PathOf(ManifestPath(folder)), error);
}

absl::StatusOr<Manifest> ReadManifest(const std::string& folder) {
  const std::string path = ManifestPath(folder);
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(path, kMaxManifestBytes));
  try {
    const auto json = nlohmann::json::parse(bytes);
    if (const int format = json.at("format"); format != kManifestFormat) {
      return BadInput(fmt::format("{}: has format {}, and this program reads format {}", path,
                                  format, kManifestFormat));
    }
    Manifest manifest;
    for (const nlohmann::json& entry : json.at("packs")) manifest.push_back(EntryIn(entry));
    return manifest;
  } catch (const std::exception& error) {
    return BadInput(
        fmt::format("{}: is damaged, or is not a manifest of packs ({:.160})", path, error.what()));
  }
}

absl::StatusOr<FolderChanges> WritePackFolder(std::span<const SealedPack> packs,
                                              const std::string& folder, IfExists if_exists) {
  std::error_code error;
  const absl::StatusOr<Manifest> old = ReadManifest(folder);
  if (fs::exists(PathOf(folder), error) && !fs::is_directory(PathOf(folder), error))
    return BadInput(folder + ": is a file, and a build is a folder");
  if (!old.ok() && if_exists == IfExists::kRefuse && !fs::is_empty(PathOf(folder), error) && !error)
    return BadInput(folder + ": holds something other than a build; use --force to build there");
  fs::create_directories(PathOf(folder), error);
  if (error) return IoFailure(folder + ": cannot make the folder: " + error.message());

  const auto path_of = [&](uint64_t hash) { return folder + "/" + PackFileName(hash); };
  const auto was_listed = [&](uint64_t hash) {
    return old.ok() && std::ranges::count(*old, hash, &PackEntry::hash) > 0;
  };
  const PackStore store(folder);
  FolderChanges changes;
  absl::Status status;
  for (const auto& [entry, bytes] : packs) {
    if (!status.ok() || store.Find(entry.hash)) continue;
    status = WriteFile(path_of(entry.hash), bytes, IfExists::kReplace);
    changes.written.push_back(entry.hash);
  }
  const std::string text = ManifestText(packs);
  const auto before = ReadFile(ManifestPath(folder), kMaxManifestBytes);
  if (status.ok() && !(before.ok() && std::ranges::equal(*before, AsBytes(text))))
    status = WriteFile(ManifestPath(folder), AsBytes(text), IfExists::kReplace);
  if (!status.ok()) {
    for (const uint64_t hash : changes.written) {
      if (!was_listed(hash)) fs::remove(PathOf(path_of(hash)), error);
    }
    return status;
  }
  for (const PackEntry& entry : old.value_or(Manifest())) {
    const auto is_same = [&](const SealedPack& pack) { return pack.entry.hash == entry.hash; };
    if (std::ranges::none_of(packs, is_same) && fs::remove(PathOf(path_of(entry.hash)), error))
      changes.removed.push_back(entry.hash);
  }
  return changes;
}

std::vector<const PackEntry*> WithDependencies(const Manifest& manifest, const PackEntry& root) {
  std::vector<const PackEntry*> found = {&root};
  for (size_t i = 0; i < found.size(); ++i) {
    for (const uint64_t hash : found[i]->dependencies) {
      const auto entry = std::ranges::find(manifest, hash, &PackEntry::hash);
      if (entry != manifest.end() && std::ranges::count(found, &*entry) == 0)
        found.push_back(&*entry);
    }
  }
  return found;
}

}  // namespace phalanx
