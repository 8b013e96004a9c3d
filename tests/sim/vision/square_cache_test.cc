#include "sim/vision/square_cache.h"

#include <gtest/gtest.h>

namespace phalanx {
namespace {

using Cache = SquareCache<uint32_t>;
constexpr auto kKept = static_cast<uint32_t>(Cache::kAlwaysKept);

// Looks from a run of squares, and counts those that were not in the cache.
uint32_t Redraw(Cache& cache, uint32_t first, uint32_t count) {
  cache.StartRedraw();
  uint32_t misses = 0;
  for (uint32_t square = first; square < first + count; ++square) {
    if (const uint32_t* known = cache.Find(square)) {
      EXPECT_EQ(*known, square);
    } else {
      cache.Add(square) = square;
      ++misses;
    }
  }
  return misses;
}

TEST(SquareCache, AnArmyOfAnySizeMissesOnlyOnce) {
  Cache cache;
  cache.Reset(size_t{3} * kKept);
  EXPECT_EQ(Redraw(cache, 0, 3 * kKept), 3 * kKept);
  EXPECT_EQ(Redraw(cache, 0, 3 * kKept), 0);
}

TEST(SquareCache, AnArmyOnTheMarchLeavesItsOldSquaresToItsNewOnes) {
  Cache cache;
  cache.Reset(size_t{10} * kKept);
  Redraw(cache, 0, 2000);
  for (uint32_t first = 500; first < 9 * kKept; first += 500) {
    ASSERT_EQ(Redraw(cache, first, 2000), 500);
    ASSERT_LE(cache.size(), kKept);
  }
}

}  // namespace
}  // namespace phalanx
