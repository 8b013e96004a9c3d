#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "assets/art.h"
#include "assets/pack_store.h"

namespace phalanx {

class Registry;

// Gets a match's packs: from the store if they are there, and otherwise from the server.
class PackFetcher {
 public:
  explicit PackFetcher(std::shared_ptr<PackStore> store);

  // For each connection, with the hashes that its Welcome lists.
  void Start(std::vector<uint64_t> simulation, std::vector<uint64_t> art);

  // Null until all of the simulation's packs are there. The same as before if they have not
  // changed.
  const std::shared_ptr<const Pack>& pack() const { return pack_; }
  const Art& art() const { return art_; }
  // Of the match's packs, with or without its art: how many there are, and how many it has.
  size_t packs(bool with_art) const {
    return simulation_hashes_.size() + (with_art ? art_hashes_.size() : 0);
  }
  size_t packs_done() const {
    return pack_ ? simulation_hashes_.size() + art_done_
                 : simulation_hashes_.size() - awaited_.size();
  }
  size_t art_missing() const { return art_hashes_.size() - art_done_; }

  // Loads what it can, and appends the packs to ask the server for. Art is asked for one pack at a
  // time, so that a repair never waits long behind it.
  [[nodiscard]] Failure Update(const Registry& registry, bool with_art,
                               std::vector<uint64_t>& wanted);

  [[nodiscard]] Failure Receive(uint64_t hash, std::span<const uint8_t> bytes);

 private:
  Failure LoadSimulation(const Registry& registry, std::vector<uint64_t>& wanted);
  Failure LoadNextArt(std::vector<uint64_t>& wanted);

  std::shared_ptr<PackStore> store_;
  std::vector<uint64_t> simulation_hashes_;
  std::vector<uint64_t> art_hashes_;
  std::set<uint64_t> awaited_;
  std::shared_ptr<const Pack> pack_;
  Art art_;
  size_t art_done_ = 0;
};

}  // namespace phalanx
