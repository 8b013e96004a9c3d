#pragma once

#include <cstdint>
#include <vector>

namespace phalanx {

// 0, -1, 1, -2, ... become 0, 1, 2, 3, ...
constexpr uint32_t ZigZag(int32_t n) {
  return static_cast<uint32_t>(n) << 1 ^ static_cast<uint32_t>(n >> 31);
}

constexpr int32_t FromZigZag(uint32_t n) { return static_cast<int32_t>(n >> 1 ^ (0U - (n & 1))); }

// Seven bits a byte, the lowest first. The top bit is set on all but the last.
inline void PutVarint(uint64_t value, std::vector<uint8_t>& out) {
  for (; value >= 0x80; value >>= 7) out.push_back(static_cast<uint8_t>(value | 0x80));
  out.push_back(static_cast<uint8_t>(value));
}

}  // namespace phalanx
