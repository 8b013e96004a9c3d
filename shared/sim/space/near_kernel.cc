#include "sim/space/near_kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/space/near_kernel.cc"
#include <hwy/foreach_target.h>
// foreach_target.h must come first.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace phalanx::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void KeepNearKernel(NearColumns columns, int16_t margin, NearTest* tests, size_t count) {
  const hn::CappedTag<int16_t, kNearWidth> d;
  const auto lanes = static_cast<uint32_t>(hn::Lanes(d));
  for (NearTest* test = tests; test != tests + count; ++test) {
    const auto x = hn::Set(d, columns.x[test->self]);
    const auto y = hn::Set(d, columns.y[test->self]);
    const auto own_reach = hn::Set(d, static_cast<int16_t>(columns.radius[test->self] + margin));
    uint32_t far = 0;
    for (uint32_t lane = 0; lane < kNearWidth; lane += lanes) {
      const auto dx = hn::Sub(hn::LoadU(d, columns.x + test->first + lane), x);
      const auto dy = hn::Sub(hn::LoadU(d, columns.y + test->first + lane), y);
      const auto reach = hn::Add(hn::LoadU(d, columns.radius + test->first + lane), own_reach);
      const auto distance = hn::SaturatedAdd(hn::MulHigh(dx, dx), hn::MulHigh(dy, dy));
      uint8_t bytes[8] = {};
      hn::StoreMaskBits(d, hn::Gt(distance, hn::MulHigh(reach, reach)), bytes);
      far |= static_cast<uint32_t>(bytes[0] | bytes[1] << 8) << lane;
    }
    test->bits &= ~far;
  }
}

}  // namespace phalanx::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace phalanx {
namespace {

HWY_EXPORT(KeepNearKernel);

void KeepNearPortable(NearColumns columns, int16_t margin, std::span<NearTest> tests) {
  const auto square = [](int value) {
    return static_cast<int16_t>(value) * static_cast<int16_t>(value) >> 16;
  };
  for (NearTest& test : tests) {
    for (uint32_t lane = 0; lane < kNearWidth; ++lane) {
      const uint32_t other = test.first + lane;
      const int distance = square(columns.x[other] - columns.x[test.self]) +
                           square(columns.y[other] - columns.y[test.self]);
      if (distance > square(columns.radius[other] + columns.radius[test.self] + margin)) {
        test.bits &= ~(1U << lane);
      }
    }
  }
}

}  // namespace

void KeepNear(NearColumns columns, int16_t margin, std::span<NearTest> tests, Simd simd) {
  if (simd == Simd::kPortable) {
    KeepNearPortable(columns, margin, tests);
  } else {
    HWY_DYNAMIC_DISPATCH(KeepNearKernel)(columns, margin, tests.data(), tests.size());
  }
}

}  // namespace phalanx
#endif
