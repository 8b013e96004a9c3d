#pragma once

#include <cstdint>
#include <string>

namespace phalanx {

constexpr uintmax_t kMostCacheBytes = uintmax_t{1} << 30;

// Removes the cache's oldest files until it fits. Those of the last week stay, as a running server
// may yet read them, and so does any file that the cache did not make.
void PruneCache(const std::string& folder, uintmax_t most_bytes = kMostCacheBytes);

}  // namespace phalanx
