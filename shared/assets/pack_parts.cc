#include "assets/pack_parts.h"

#include <array>

#include "state/hash_bytes.h"
#include "state/snapshot.h"

namespace phalanx {
namespace {

struct PackPart {
  std::string_view name;
  std::string_view tables;  // What their names start with.
};

// The first takes every table that the others do not, as it is the one that is kept secret.
constexpr std::array<PackPart, 4> kParts = {{
    {"scenario", ""},
    {"tables",
     "units skills effects projectiles buffs counters trees tree_nodes tree_ports boards sources "
     "legs curve_keys"},
    {"animation",
     "animation clips notifies windows path_keys matchers database schemas pose_ "
     "feature_scales bone_names tree_poses"},
    {"map", "map walls heights"},
}};

std::string_view PartOf(const std::string& table) {
  for (const PackPart& part : std::span(kParts).subspan(1)) {
    for (const std::string_view start : SplitNames(part.tables)) {
      if (table.starts_with(start)) return part.name;
    }
  }
  return kParts[0].name;
}

}  // namespace

std::vector<Asset> SplitPack(const Pack& pack) {
  std::vector<Asset> assets;
  assets.reserve(kParts.size());
  for (const PackPart& part : kParts) {
    ColumnList tables = TablesOf(pack);
    // Rules versions are the list's one way to leave columns out.
    for (ColumnView& table : tables) table.Since(PartOf(table.name) == part.name ? 1 : 2);
    tables.KeepForRules(1);
    assets.push_back({std::string(part.name), SaveColumns(tables, kPackFormat)});
  }
  return assets;
}

std::vector<SealedPack> SealParts(const Pack& pack) {
  std::vector<SealedPack> packs;
  for (const Asset& part : SplitPack(pack)) {
    std::vector<uint8_t> bytes = SealPack(std::array{&part});
    const PackKind kind = packs.empty() ? PackKind::kScenario : PackKind::kSimulation;
    packs.push_back({{HashBytes(bytes), kind, bytes.size(), part.name}, std::move(bytes)});
  }
  return packs;
}

Failure JoinPack(std::span<const Asset> parts, const Registry& registry, Pack& pack) {
  if (parts.size() != kParts.size()) return "the simulation's packs are not all there";
  Pack joined;
  ColumnList tables = TablesOf(joined);
  for (const Asset& part : parts) {
    if (Failure failure = LoadColumns(part.bytes, kPackFormat, tables)) return failure;
  }
  return LoadPack(SavePack(joined), registry, pack);
}

}  // namespace phalanx
