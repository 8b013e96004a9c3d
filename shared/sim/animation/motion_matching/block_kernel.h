#pragma once

#include <array>
#include <cstdint>

#include "state/machine.h"

namespace phalanx {

// A block holds 16 points, two coordinates at a time: both of point 0, both of point 1 and so on,
// then the next two. One multiply-add instruction then squares and sums a pair for eight points.
constexpr uint32_t kBlockPoints = 16;
constexpr uint32_t kBlockPairSize = 2 * kBlockPoints;

constexpr uint32_t PlaceInBlock(uint32_t point, uint32_t coordinate) {
  return coordinate / 2 * kBlockPairSize + point * 2 + coordinate % 2;
}

using BlockCosts = std::array<int32_t, kBlockPoints>;

// Each adds to `costs` the squared distance from `query`, which has `pairs` pairs of coordinates,
// and returns a bit for each cost that is then at most `bound`. Differences must fit in 16 bits and
// sums in 31.
struct BlockKernels {
  uint32_t (*points)(const int16_t* query, uint32_t pairs, const int16_t* block, int32_t bound,
                     BlockCosts& costs);
  // The distance to a box is that to its nearest point.
  uint32_t (*boxes)(const int16_t* query, uint32_t pairs, const int16_t* low, const int16_t* high,
                    int32_t bound, BlockCosts& costs);
};

BlockKernels ChooseBlockKernels(Simd simd);

}  // namespace phalanx
