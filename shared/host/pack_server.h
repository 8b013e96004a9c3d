#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "assets/pack_store.h"
#include "host/ticket.h"
#include "net/channels.h"
#include "sim/content/pack.h"

namespace phalanx {

// Serves a match's packs to clients by hash. Art stays in its store until a client asks, and the
// server never parses it.
class PackServer {
 public:
  PackServer(const Pack& pack, std::vector<uint64_t> art, std::shared_ptr<const PackStore> store);

  const std::vector<uint64_t>& SimulationFor(ClientMode mode) const {
    return mode == ClientMode::kLockstep ? full_ : public_;
  }
  const std::vector<uint64_t>& art() const { return art_; }

  // The PackData message; null if a client of that mode is not offered the pack.
  SharedBytes Fetch(uint64_t hash, ClientMode mode);

 private:
  std::vector<uint64_t> AddPacks(const Pack& pack);

  std::map<uint64_t, SharedBytes> simulation_;
  std::vector<uint64_t> full_;
  std::vector<uint64_t> public_;  // Without what fog hides.
  std::vector<uint64_t> art_;
  std::shared_ptr<const PackStore> store_;
  // Messages being sent, shared by all clients that ask meanwhile.
  std::map<uint64_t, SharedBytes::weak_type> in_transit_;
};

}  // namespace phalanx
