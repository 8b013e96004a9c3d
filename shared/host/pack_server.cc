#include "host/pack_server.h"

#include <algorithm>
#include <utility>

#include "assets/pack_parts.h"
#include "stream/messages.h"
#include "stream/public_pack.h"

namespace phalanx {
namespace {

SharedBytes PackMessage(uint64_t hash, const std::vector<uint8_t>& bytes) {
  return ShareBytes(WriteMessage(wire::CreatePackDataDirect, hash, &bytes));
}

}  // namespace

PackServer::PackServer(const Pack& pack, std::vector<uint64_t> art,
                       std::shared_ptr<const PackStore> store)
    : full_(AddPacks(pack)),
      public_(AddPacks(PublicPack(pack))),
      art_(std::move(art)),
      store_(std::move(store)) {}

std::vector<uint64_t> PackServer::AddPacks(const Pack& pack) {
  std::vector<uint64_t> hashes;
  for (const auto& [entry, bytes] : SealParts(pack)) {
    simulation_[entry.hash] = PackMessage(entry.hash, bytes);
    hashes.push_back(entry.hash);
  }
  return hashes;
}

SharedBytes PackServer::Fetch(uint64_t hash, ClientMode mode) {
  if (std::ranges::count(SimulationFor(mode), hash) > 0) return simulation_.at(hash);
  if (std::ranges::count(art_, hash) == 0) return nullptr;
  SharedBytes message = in_transit_[hash].lock();
  if (!message) {
    const auto bytes = store_ ? store_->Find(hash) : std::nullopt;
    in_transit_[hash] = message = PackMessage(hash, bytes.value_or(std::vector<uint8_t>()));
  }
  return message;
}

}  // namespace phalanx
