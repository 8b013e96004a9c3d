#include "math/vector.h"

namespace phalanx {

constinit const std::array<uint32_t, 1025> kInverseRoots = [] {
  std::array<uint32_t, 1025> roots{};
  for (uint64_t i = 256; i <= 1024; ++i) {
    // Rounded up, so that a vector along an axis gets a direction of exactly one.
    roots[i] = static_cast<uint32_t>((uint64_t{1} << 61) / Sqrt(i << 52)) + 8;
  }
  return roots;
}();

}  // namespace phalanx
