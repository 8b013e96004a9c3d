#include "math/random.h"

#include <bit>

namespace phalanx {

// SipHash-1-3's rounds, keyed with the match seed, over one word.
RandomStream RandomStream::ForAgent(uint64_t match_seed, uint32_t agent_id, uint32_t unit_crc) {
  const uint64_t word = uint64_t{agent_id} << 32 | unit_crc;
  uint64_t a = match_seed ^ 0x736F6D6570736575;
  uint64_t b = Mix(match_seed) ^ 0x646F72616E646F6D;
  uint64_t c = match_seed ^ 0x6C7967656E657261;
  uint64_t d = Mix(match_seed) ^ 0x7465646279746573;
  const auto stir = [&] {
    a += b;
    c += d;
    b = std::rotl(b, 13) ^ a;
    d = std::rotl(d, 16) ^ c;
    a = std::rotl(a, 32) + d;
    c += b;
    b = std::rotl(b, 17) ^ c;
    d = std::rotl(d, 21) ^ a;
    c = std::rotl(c, 32);
  };
  d ^= word;
  stir();
  a ^= word;
  c ^= 0xFF;
  for (int round = 0; round < 3; ++round) stir();
  return FromSeed(static_cast<uint32_t>(a ^ b ^ c ^ d));
}

}  // namespace phalanx
