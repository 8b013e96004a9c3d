#include "state/machine.h"

#include <hwy/targets.h>

namespace phalanx {

const char* SimdName(Simd simd) {
  if (simd == Simd::kPortable) return "portable";
  const int64_t targets = HWY_SUPPORTED_TARGETS & HWY_TARGETS;
  return hwy::TargetName(targets & -targets);  // Highway gives better targets lower bits.
}

}  // namespace phalanx
