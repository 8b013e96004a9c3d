#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "assets/manifest.h"
#include "assets/pack_file.h"
#include "io/status.h"

namespace phalanx {

// The dependency graph of assets, which decides how they are grouped into packs.
class AssetGraph {
 public:
  enum class Role : uint8_t { kRoot, kNeeded };

  // Gives the asset's number. One with the same name and bytes is added only once.
  size_t Add(Asset asset, PackKind kind, Role role);
  void Need(size_t user, size_t needed);

  // Each root becomes a pack, with the assets that only it needs. An asset that several roots need
  // becomes a pack of its own. A cycle is an error that prints it. A pack follows those it needs.
  absl::StatusOr<std::vector<SealedPack>> Seal() const;

 private:
  struct Node {
    Asset asset;
    PackKind kind;
    bool is_root = false;
    std::vector<size_t> needs;
  };

  absl::StatusOr<std::vector<size_t>> NeededFirst() const;

  std::vector<Node> nodes_;
  std::map<std::pair<std::string, uint64_t>, size_t> numbers_;
};

}  // namespace phalanx
