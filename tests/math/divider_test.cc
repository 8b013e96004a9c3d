#include "math/divider.h"

#include <gtest/gtest.h>

namespace phalanx {
namespace {

// An inexact factor would first show just below a multiple of the divisor, at the top of the range.
TEST(Divider, IsExactOnBothSidesOfTheLargestMultiples) {
  constexpr int32_t kLargest = (1 << 30) - 1;
  for (int32_t divisor = 1; divisor <= 1 << 22; divisor += 1 + divisor / 97) {
    const Divider divide(divisor);
    const int32_t multiple = kLargest / divisor * divisor;
    for (const int32_t dividend : {0, divisor - 1, divisor, multiple - 1, multiple, kLargest})
      ASSERT_EQ(divide(dividend), dividend / divisor) << dividend << " / " << divisor;
  }
}

}  // namespace
}  // namespace phalanx
