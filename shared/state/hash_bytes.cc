#include "state/hash_bytes.h"

#define XXH_INLINE_ALL
#include <hwy/targets.h>
#include <xxhash.h>

namespace phalanx {

#ifdef PHALANX_HASH_AVX2
uint64_t HashBytesAvx2(const void* bytes, size_t size);
#endif

uint64_t HashBytes(std::span<const uint8_t> bytes, [[maybe_unused]] Simd simd) {
#ifdef PHALANX_HASH_AVX2
  // Asking the processor is slow under a hypervisor, so it is asked once.
  static const bool has_avx2 = (hwy::SupportedTargets() & HWY_AVX2) != 0;
  if (simd == Simd::kAuto && has_avx2) return HashBytesAvx2(bytes.data(), bytes.size());
#endif
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace phalanx
