#include "bake/packs/cache.h"

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <tuple>
#include <vector>

namespace phalanx {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::weeks kShortestStay{1};

// Whether the cache made this file: its name is a hash, or the number of an unfinished write, with
// one of the cache's extensions.
bool IsCacheFile(const fs::path& path) {
  const std::string stem = path.stem().string();
  if (path.extension() == ".part") return stem.find_first_not_of("0123456789") == std::string::npos;
  return (path.extension() == ".pack" || path.extension() == ".recipe") && stem.size() == 16 &&
         stem.find_first_not_of("0123456789abcdef") == std::string::npos;
}

}  // namespace

void PruneCache(const std::string& folder, uintmax_t most_bytes) {
  std::vector<std::tuple<fs::file_time_type, uintmax_t, fs::path>> files;
  uintmax_t total = 0;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const uintmax_t bytes = entry->file_size(error);
    if (error || !IsCacheFile(entry->path())) continue;
    files.emplace_back(entry->last_write_time(error), bytes, entry->path());
    total += bytes;
  }
  std::ranges::sort(files);
  const fs::file_time_type recent = fs::file_time_type::clock::now() - kShortestStay;
  for (const auto& [written, bytes, path] : files) {
    if (total <= most_bytes || written > recent) return;
    if (fs::remove(path, error)) total -= bytes;
  }
}

}  // namespace phalanx
