#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "state/failure.h"

// A pack as it is stored and sent: named assets in one LZ4 frame, known by the hash of those bytes.

namespace phalanx {

inline constexpr size_t kMaxPackFileBytes = size_t{1} << 30;  // Compressed or not.

struct Asset {
  std::string name;  // A relative path, such as "figures/archer".
  std::vector<uint8_t> bytes;
};

// Whether a name stays within any folder that it is written to, on any system.
bool IsPlainPath(std::string_view name);

std::vector<uint8_t> SealPack(std::span<const Asset* const> assets);

// Decompresses and validates an untrusted pack, and appends its assets.
[[nodiscard]] Failure OpenPack(std::span<const uint8_t> bytes, std::vector<Asset>& assets);

}  // namespace phalanx
