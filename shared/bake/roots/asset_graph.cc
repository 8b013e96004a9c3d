#include "bake/roots/asset_graph.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "state/hash_bytes.h"

namespace phalanx {

size_t AssetGraph::Add(Asset asset, PackKind kind, Role role) {
  const size_t number =
      numbers_.emplace(std::pair(asset.name, HashBytes(asset.bytes)), nodes_.size()).first->second;
  if (number == nodes_.size()) nodes_.push_back({std::move(asset), kind});
  if (role == Role::kRoot) nodes_[number].is_root = true;
  return number;
}

void AssetGraph::Need(size_t user, size_t needed) {
  std::vector<size_t>& needs = nodes_[user].needs;
  if (std::ranges::count(needs, needed) == 0) needs.push_back(needed);
}

absl::StatusOr<std::vector<size_t>> AssetGraph::NeededFirst() const {
  enum class Mark : uint8_t { kNew, kOpen, kDone };
  std::vector<Mark> marks(nodes_.size());
  std::vector<size_t> followed(nodes_.size());
  std::vector<size_t> order;
  for (size_t start = 0; start < nodes_.size(); ++start) {
    if (marks[start] == Mark::kDone) continue;
    for (std::vector path = {start}; !path.empty();) {
      const size_t node = path.back();
      marks[node] = Mark::kOpen;
      if (followed[node] == nodes_[node].needs.size()) {
        marks[node] = Mark::kDone;
        order.push_back(node);
        path.pop_back();
        continue;
      }
      const size_t next = nodes_[node].needs[followed[node]++];
      if (marks[next] == Mark::kNew) path.push_back(next);
      if (marks[next] != Mark::kOpen) continue;
      std::string cycle = "assets need each other in a cycle: ";
      for (auto step = std::ranges::find(path, next); step != path.end(); ++step)
        cycle.append(nodes_[*step].asset.name).append(" -> ");
      return BadInput(cycle + nodes_[next].asset.name);
    }
  }
  return order;
}

absl::StatusOr<std::vector<SealedPack>> AssetGraph::Seal() const {
  PHALANX_ASSIGN_OR_RETURN(const std::vector<size_t> order, NeededFirst());
  std::vector<std::set<size_t>> roots(nodes_.size());  // Roots that reach an asset directly.
  std::vector<size_t> home(nodes_.size());             // The first asset of each asset's pack.
  std::vector<std::vector<size_t>> members(nodes_.size());
  for (const size_t node : std::views::reverse(order)) {
    if (nodes_[node].is_root) roots[node] = {node};
    if (roots[node].empty()) continue;
    home[node] = roots[node].size() == 1 ? *roots[node].begin() : node;
    members[home[node]].push_back(node);
    for (const size_t needed : nodes_[node].needs)
      roots[needed].insert(roots[node].begin(), roots[node].end());
  }

  std::vector<SealedPack> packs;
  std::vector<uint64_t> hashes(nodes_.size());
  for (const size_t leader : order) {
    if (members[leader].empty()) continue;
    PackEntry entry{.kind = nodes_[leader].kind, .name = nodes_[leader].asset.name};
    std::vector<const Asset*> assets;
    size_t size = 0;
    for (const size_t member : members[leader]) {
      assets.push_back(&nodes_[member].asset);
      entry.assets.push_back(assets.back()->name);
      size += assets.back()->bytes.size();
      for (const size_t needed : nodes_[member].needs) {
        const uint64_t hash = hashes[home[needed]];
        if (home[needed] != leader && std::ranges::count(entry.dependencies, hash) == 0)
          entry.dependencies.push_back(hash);
      }
    }
    if (size > kMaxPackFileBytes / 8 * 7)
      return BadInput(entry.name +
                      ": with what it needs, it is past the limit of 896 MiB for a pack");
    std::vector<uint8_t> bytes = SealPack(assets);
    entry.hash = hashes[leader] = HashBytes(bytes);
    entry.size = bytes.size();
    packs.push_back({std::move(entry), std::move(bytes)});
  }
  return packs;
}

}  // namespace phalanx
