#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>

// An event or a thought touches one row in each of a dozen columns, and in a large battle each is a
// cache miss. Asking for the rows of later items early lets those misses overlap.

namespace phalanx {

constexpr size_t kPrefetchAhead = 8;  // Items.

inline void Prefetch(const auto&... values) {
  (__builtin_prefetch(&values), ...);
  asm volatile(
      "");  // Or g++ finds that a function which only prefetches does nothing, and drops it.
}

// Calls `visit` on each item in order, and `prefetch` on it a few items earlier.
void ForEachPrefetched(const auto& items, const auto& prefetch, const auto& visit) {
  const size_t count = std::size(items);
  for (size_t i = 0; i < std::min(kPrefetchAhead, count); ++i) prefetch(items[i]);
  for (size_t i = 0; i < count; ++i) {
    if (i + kPrefetchAhead < count) prefetch(items[i + kPrefetchAhead]);
    visit(items[i]);
  }
}

}  // namespace phalanx
