#include "sim/animation/motion_matching/box_tree.h"

#include <algorithm>

namespace phalanx {
namespace {

// An unused lane lies at the origin, with a bias that no bound admits.
constexpr int32_t kUnusedLane = BoxTree::kBeyond + 1;

std::vector<BlockCosts> UnusedBlocks(size_t lanes) {
  BlockCosts unused;
  unused.fill(kUnusedLane);
  return {(lanes + kBlockPoints - 1) / kBlockPoints, unused};
}

}  // namespace

BoxTree::BoxTree(std::span<const int16_t> points, uint32_t dimensions,
                 std::span<const int32_t> biases)
    : pairs_((dimensions + 1) / 2) {
  if (biases.empty()) return;
  const size_t block_size = size_t{pairs_} * kBlockPairSize;
  Level leaves{.biases = UnusedBlocks(biases.size())};
  leaves.low.resize(leaves.biases.size() * block_size);
  for (uint32_t point = 0; point < biases.size(); ++point) {
    const uint32_t block = point / kBlockPoints;
    leaves.biases[block][point % kBlockPoints] = biases[point];
    for (uint32_t axis = 0; axis < dimensions; ++axis) {
      leaves.low[block * block_size + PlaceInBlock(point % kBlockPoints, axis)] =
          points[size_t{point} * dimensions + axis];
    }
  }
  levels_.push_back(std::move(leaves));
  while (levels_.back().biases.size() > 1) levels_.push_back(BoundsOf(levels_.back()));
}

BoxTree::Level BoxTree::BoundsOf(const Level& below) const {
  const size_t block_size = size_t{pairs_} * kBlockPairSize;
  const std::vector<int16_t>& highs = below.high.empty() ? below.low : below.high;
  Level level{.biases = UnusedBlocks(below.biases.size())};
  level.low.resize(level.biases.size() * block_size);
  level.high.resize(level.low.size());
  for (uint32_t box = 0; box < below.biases.size(); ++box) {
    const BlockCosts& biases = below.biases[box];
    level.biases[box / kBlockPoints][box % kBlockPoints] =
        *std::min_element(biases.begin(), biases.end());
    for (uint32_t axis = 0; axis < 2 * pairs_; ++axis) {
      int16_t low = INT16_MAX;
      int16_t high = INT16_MIN;
      for (uint32_t lane = 0; lane < kBlockPoints && biases[lane] != kUnusedLane; ++lane) {
        const size_t place = box * block_size + PlaceInBlock(lane, axis);
        low = std::min(low, below.low[place]);
        high = std::max(high, highs[place]);
      }
      const size_t place = box / kBlockPoints * block_size + PlaceInBlock(box % kBlockPoints, axis);
      level.low[place] = low;
      level.high[place] = high;
    }
  }
  return level;
}

}  // namespace phalanx
