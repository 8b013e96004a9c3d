#pragma once

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <vector>

namespace phalanx {

inline constexpr const char* kAdvice =
    "\nIf the change of behaviour is meant, give it a new rules version and run ./dev golden.";

// A file or a folder in tests/golden.
inline std::filesystem::path GoldenPath(std::string_view name) {
  return std::filesystem::path(PHALANX_GOLDEN) / name;
}

// What a folder holds, in name order.
inline std::vector<std::filesystem::path> EntriesOf(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) paths.push_back(entry);
  std::ranges::sort(paths);
  return paths;
}

// The replays of every rules version.
inline std::vector<std::filesystem::path> GoldenReplays() {
  std::vector<std::filesystem::path> paths;
  for (const auto& folder : EntriesOf(GoldenPath("replays"))) {
    for (const auto& path : EntriesOf(folder)) paths.push_back(path);
  }
  return paths;
}

}  // namespace phalanx
