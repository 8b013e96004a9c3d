#pragma once

#include <array>
#include <cstdint>

namespace phalanx {

// For each mask of eight SIMD lanes, the numbers of the lanes that it keeps, packed to the front.
// Without AVX-512, Highway's Compress reads such a table too, but under g++ its release 1.0 copies
// that table to the stack on every call, which made the contacts six times as slow.
alignas(64) inline constexpr auto kKeptLanes = [] {
  std::array<std::array<uint8_t, 8>, 256> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    uint32_t count = 0;
    for (uint8_t lane = 0; lane < 8; ++lane) {
      if ((mask >> lane & 1) != 0) table[mask][count++] = lane;
    }
  }
  return table;
}();

}  // namespace phalanx
