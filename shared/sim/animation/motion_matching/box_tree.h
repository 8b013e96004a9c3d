#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "sim/animation/motion_matching/block_kernel.h"

namespace phalanx {

// A bounding volume hierarchy for nearest-neighbour search: axis-aligned boxes over points, 16 to a
// node. Any order of points gives the same answers; one that keeps neighbours together is faster.
class BoxTree {
 public:
  // More than any cost: a point's distance from a query, squared, plus its bias.
  static constexpr int32_t kBeyond = (1 << 30) + (1 << 29);

  BoxTree() = default;
  // `points` has `dimensions` coordinates for each of `biases`, which are not negative.
  BoxTree(std::span<const int16_t> points, uint32_t dimensions, std::span<const int32_t> biases);

  // Calls `found(place, cost)` for each point whose cost is at most `bound`, nearer boxes first.
  // `found` may lower the bound. The query is padded with a zero to an even length.
  void Search(BlockKernels kernels, const int16_t* query, const int32_t& bound,
              const auto& found) const {
    if (!levels_.empty()) Descend(kernels, query, levels_.size() - 1, 0, bound, found);
  }

 private:
  struct Level {
    std::vector<int16_t> low;
    std::vector<int16_t> high;  // None at level 0, which holds the points.
    std::vector<BlockCosts> biases;
  };

  Level BoundsOf(const Level& below) const;

  void Descend(BlockKernels kernels, const int16_t* query, size_t height, uint32_t block,
               const int32_t& bound, const auto& found) const {
    const Level& level = levels_[height];
    const size_t start = size_t{block} * pairs_ * kBlockPairSize;
    BlockCosts costs = level.biases[block];
    if (height == 0) {
      uint32_t within = kernels.points(query, pairs_, &level.low[start], bound, costs);
      for (; within != 0; within &= within - 1) {
        const auto lane = static_cast<uint32_t>(std::countr_zero(within));
        if (costs[lane] <= bound) found(block * kBlockPoints + lane, costs[lane]);
      }
      return;
    }
    uint32_t within =
        kernels.boxes(query, pairs_, &level.low[start], &level.high[start], bound, costs);
    while (within != 0) {
      // The lane is packed into the key's low bits, so the nearest box is found with no branch.
      uint64_t least = UINT64_MAX;
      for (uint32_t rest = within; rest != 0; rest &= rest - 1) {
        const auto lane = static_cast<uint32_t>(std::countr_zero(rest));
        const uint64_t key = static_cast<uint64_t>(costs[lane]) * kBlockPoints + lane;
        least = key < least ? key : least;
      }
      const auto nearest = static_cast<uint32_t>(least % kBlockPoints);
      if (costs[nearest] > bound) return;
      within &= ~(1U << nearest);
      Descend(kernels, query, height - 1, block * kBlockPoints + nearest, bound, found);
    }
  }

  uint32_t pairs_ = 0;
  std::vector<Level> levels_;
};

}  // namespace phalanx
