#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace phalanx {

// Packs by hash, in a folder that several processes may share. With no folder, or one that cannot
// be written, they are kept in memory. For one thread at a time.
class PackStore {
 public:
  explicit PackStore(std::string folder = "") : folder_(std::move(folder)) {}

  // Nothing unless it has bytes with that very hash, so a damaged file is only a missing one.
  std::optional<std::vector<uint8_t>> Find(uint64_t hash) const;

  // Gives their hash.
  uint64_t Keep(const std::vector<uint8_t>& bytes);

 private:
  bool Write(uint64_t hash, const std::vector<uint8_t>& bytes) const;

  std::string folder_;
  std::map<uint64_t, std::vector<uint8_t>> memory_;
};

}  // namespace phalanx
