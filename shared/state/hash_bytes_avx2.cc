// Compiled with -mavx2, which xxHash picks up. It includes nothing else, so that no inline function
// built for AVX2 can stand in for one that other files call on any processor.
#ifdef PHALANX_HASH_AVX2

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace phalanx {

uint64_t HashBytesAvx2(const void* bytes, size_t size) { return XXH3_64bits(bytes, size); }

}  // namespace phalanx

#endif
