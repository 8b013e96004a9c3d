#include "client/pack_fetcher.h"

#include <utility>

#include "assets/pack_parts.h"
#include "state/hash_bytes.h"

namespace phalanx {

PackFetcher::PackFetcher(std::shared_ptr<PackStore> store)
    : store_(store ? std::move(store) : std::make_shared<PackStore>()) {}

void PackFetcher::Start(std::vector<uint64_t> simulation, std::vector<uint64_t> art) {
  awaited_.clear();
  if (simulation != simulation_hashes_) pack_ = nullptr;
  if (art != art_hashes_) {
    art_ = {};
    art_done_ = 0;
  }
  simulation_hashes_ = std::move(simulation);
  art_hashes_ = std::move(art);
}

Failure PackFetcher::Update(const Registry& registry, bool with_art,
                            std::vector<uint64_t>& wanted) {
  if (!awaited_.empty()) return std::nullopt;
  Failure failure;
  if (!pack_) {
    failure = LoadSimulation(registry, wanted);
  } else if (with_art && art_missing() > 0) {
    failure = LoadNextArt(wanted);
  }
  awaited_.insert(wanted.begin(), wanted.end());
  return failure;
}

Failure PackFetcher::LoadSimulation(const Registry& registry, std::vector<uint64_t>& wanted) {
  constexpr size_t kMostParts = 16;
  if (simulation_hashes_.size() > kMostParts) return "the server lists too many packs";
  std::vector<Asset> parts;
  for (const uint64_t hash : simulation_hashes_) {
    const auto bytes = store_->Find(hash);
    if (!bytes) wanted.push_back(hash);
    if (Failure failure = bytes ? OpenPack(*bytes, parts) : std::nullopt) return failure;
  }
  if (!wanted.empty()) return std::nullopt;
  auto pack = std::make_shared<Pack>();
  if (Failure failure = JoinPack(parts, registry, *pack)) return failure;
  pack_ = std::move(pack);
  return std::nullopt;
}

Failure PackFetcher::LoadNextArt(std::vector<uint64_t>& wanted) {
  const auto bytes = store_->Find(art_hashes_[art_done_]);
  if (!bytes) {
    wanted.push_back(art_hashes_[art_done_]);
    return std::nullopt;
  }
  ++art_done_;
  return art_.AddPack(*bytes);
}

Failure PackFetcher::Receive(uint64_t hash, std::span<const uint8_t> bytes) {
  if (awaited_.erase(hash) == 0) return "the server sent a pack that was not asked for";
  if (bytes.empty() && pack_) {  // The server has lost a piece of art. Play goes on without it.
    ++art_done_;
    return std::nullopt;
  }
  if (HashBytes(bytes) != hash) return "the server sent a damaged pack";
  store_->Keep({bytes.begin(), bytes.end()});
  return std::nullopt;
}

}  // namespace phalanx
