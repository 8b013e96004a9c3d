#include "sim/animation/motion_matching/block_kernel.h"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/animation/motion_matching/block_kernel.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

#ifndef PHALANX_BLOCK_KERNEL_PORTABLE
#define PHALANX_BLOCK_KERNEL_PORTABLE
namespace phalanx {
namespace {

// This is the specification of both kernels, as a point is a box of no size.
uint32_t ScoreBoxesPortably(const int16_t* query, uint32_t pairs, const int16_t* low,
                            const int16_t* high, int32_t bound, BlockCosts& costs) {
  uint32_t within = 0;
  for (uint32_t box = 0; box < kBlockPoints; ++box) {
    for (uint32_t axis = 0; axis < 2 * pairs; ++axis) {
      const uint32_t place = PlaceInBlock(box, axis);
      const int32_t gap = query[axis] - std::clamp(query[axis], low[place], high[place]);
      costs[box] += gap * gap;
    }
    if (costs[box] <= bound) within |= 1U << box;
  }
  return within;
}

uint32_t ScorePointsPortably(const int16_t* query, uint32_t pairs, const int16_t* block,
                             int32_t bound, BlockCosts& costs) {
  return ScoreBoxesPortably(query, pairs, block, block, bound, costs);
}

}  // namespace
}  // namespace phalanx
#endif

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE

BlockKernels BlockKernelsInLanes() { return {ScorePointsPortably, ScoreBoxesPortably}; }

#else

namespace hn = hwy::HWY_NAMESPACE;
using SumTag = hn::CappedTag<int32_t, 8>;
using PairTag = hn::Repartition<int16_t, SumTag>;
constexpr uint32_t kSumLanes = hn::MaxLanes(SumTag());

// The low corner is read alone unless kBoxes.
template <bool kBoxes>
HWY_INLINE uint32_t ScoreBlock(const int16_t* query, uint32_t pairs, const int16_t* low,
                               const int16_t* high, int32_t bound, BlockCosts& costs) {
  const SumTag sums;
  const PairTag narrow;
  uint32_t beyond = 0;
  // Two vectors at a time share each broadcast of the query.
  for (uint32_t first = 0; first < kBlockPoints; first += 2 * kSumLanes) {
    auto left = hn::Zero(sums);
    auto right = left;
    auto left_rest = left;
    auto right_rest = left;
    for (size_t pair = 0; pair < pairs; ++pair) {
      int32_t both = 0;
      std::memcpy(&both, query + 2 * pair, sizeof(both));
      const auto wanted = hn::BitCast(narrow, hn::Set(sums, both));
      const size_t place = pair * kBlockPairSize + size_t{2} * first;
      auto near_left = hn::LoadU(narrow, low + place);
      auto near_right = hn::LoadU(narrow, low + place + size_t{2} * kSumLanes);
      if constexpr (kBoxes) {
        near_left = hn::Clamp(wanted, near_left, hn::LoadU(narrow, high + place));
        near_right =
            hn::Clamp(wanted, near_right, hn::LoadU(narrow, high + place + size_t{2} * kSumLanes));
      }
      const auto gap_left = hn::Sub(wanted, near_left);
      const auto gap_right = hn::Sub(wanted, near_right);
      left = hn::ReorderWidenMulAccumulate(sums, gap_left, gap_left, left, left_rest);
      right = hn::ReorderWidenMulAccumulate(sums, gap_right, gap_right, right, right_rest);
    }
    left = hn::Add(hn::RearrangeToOddPlusEven(left, left_rest), hn::LoadU(sums, &costs[first]));
    right = hn::Add(hn::RearrangeToOddPlusEven(right, right_rest),
                    hn::LoadU(sums, &costs[first + kSumLanes]));
    hn::StoreU(left, sums, &costs[first]);
    hn::StoreU(right, sums, &costs[first + kSumLanes]);
    std::array<uint8_t, 8> bits{};
    hn::StoreMaskBits(sums, hn::Gt(left, hn::Set(sums, bound)), bits.data());
    beyond |= uint32_t{bits[0]} << first;
    hn::StoreMaskBits(sums, hn::Gt(right, hn::Set(sums, bound)), bits.data());
    beyond |= uint32_t{bits[0]} << (first + kSumLanes);
  }
  return ~beyond & ((1U << kBlockPoints) - 1);
}

uint32_t ScorePointsInLanes(const int16_t* query, uint32_t pairs, const int16_t* block,
                            int32_t bound, BlockCosts& costs) {
  return ScoreBlock<false>(query, pairs, block, block, bound, costs);
}

uint32_t ScoreBoxesInLanes(const int16_t* query, uint32_t pairs, const int16_t* low,
                           const int16_t* high, int32_t bound, BlockCosts& costs) {
  return ScoreBlock<true>(query, pairs, low, high, bound, costs);
}

BlockKernels BlockKernelsInLanes() { return {ScorePointsInLanes, ScoreBoxesInLanes}; }

#endif

}  // namespace phalanx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phalanx {

HWY_EXPORT(BlockKernelsInLanes);

BlockKernels ChooseBlockKernels(Simd simd) {
  if (simd == Simd::kPortable) return {ScorePointsPortably, ScoreBoxesPortably};
  return HWY_DYNAMIC_DISPATCH(BlockKernelsInLanes)();
}

}  // namespace phalanx
#endif
