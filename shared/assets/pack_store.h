#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace phalanx {

// A content-addressed store of pack files, in a folder that several processes may share. With no
// folder, or one that cannot be written, packs are kept in memory. It is not thread-safe.
class PackStore {
 public:
  explicit PackStore(std::string folder = "") : folder_(std::move(folder)) {}

  // Has Find look in another store too, which is never written to.
  void ReadAlso(std::shared_ptr<const PackStore> other) { other_ = std::move(other); }

  // Verifies the hash of the stored bytes, so a damaged file counts as missing.
  std::optional<std::vector<uint8_t>> Find(uint64_t hash) const;

  // Stores a pack and returns its hash.
  uint64_t Keep(const std::vector<uint8_t>& bytes);

 private:
  bool Write(uint64_t hash, const std::vector<uint8_t>& bytes) const;

  std::string folder_;
  std::shared_ptr<const PackStore> other_;
  std::map<uint64_t, std::vector<uint8_t>> memory_;
};

}  // namespace phalanx
