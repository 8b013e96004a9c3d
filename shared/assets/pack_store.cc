#include "assets/pack_store.h"

#include <filesystem>
#include <fstream>
#include <random>

#include "assets/manifest.h"
#include "assets/pack_file.h"
#include "io/path.h"
#include "state/hash_bytes.h"

namespace phalanx {

namespace fs = std::filesystem;

std::optional<std::vector<uint8_t>> PackStore::Find(uint64_t hash) const {
  if (const auto kept = memory_.find(hash); kept != memory_.end()) return kept->second;
  if (auto found = other_ ? other_->Find(hash) : std::nullopt) return found;
  if (folder_.empty()) return std::nullopt;
  const fs::path path = PathOf(folder_) / PackFileName(hash);
  std::error_code error;
  const uintmax_t size = fs::file_size(path, error);
  if (error || size > kMaxPackFileBytes) return std::nullopt;
  std::vector<uint8_t> bytes(static_cast<size_t>(size));
  std::ifstream(path, std::ios::binary)
      .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes));
  return HashBytes(bytes) == hash ? std::optional(std::move(bytes)) : std::nullopt;
}

uint64_t PackStore::Keep(const std::vector<uint8_t>& bytes) {
  const uint64_t hash = HashBytes(bytes);
  if (!Find(hash)) {
    if (folder_.empty() || !Write(hash, bytes)) memory_[hash] = bytes;
  } else if (!folder_.empty()) {
    std::error_code ignored;  // A cache is pruned by age, and this pack is wanted again.
    fs::last_write_time(PathOf(folder_) / PackFileName(hash), fs::file_time_type::clock::now(),
                        ignored);
  }
  return hash;
}

// Writes to a temporary name and renames, so that no other process reads a partial file.
bool PackStore::Write(uint64_t hash, const std::vector<uint8_t>& bytes) const {
  std::error_code error;
  fs::create_directories(PathOf(folder_), error);
  const fs::path part = PathOf(folder_) / (std::to_string(std::random_device()()) + ".part");
  std::ofstream file(part, std::ios::binary);
  file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  file.close();
  if (file) fs::rename(part, PathOf(folder_) / PackFileName(hash), error);
  if (file && !error) return true;
  fs::remove(part, error);
  return false;
}

}  // namespace phalanx
