#pragma once

#include <cstdint>
#include <vector>

#include "sim/world.h"

namespace phalanx {

// Measures two naive encodings of every agent's track, to compare with the delta codec: fixed-size
// records, and those records XORed with the previous update's and compressed with zstd. Headers and
// projectiles are left out.
class NaiveCodecs {
 public:
  void AddUpdate(const World& world);

  // Bits per living agent per update.
  double RawBits() const { return living_ > 0 ? 8 * raw_bytes_ / living_ : 0; }
  double XorZstdBits() const { return living_ > 0 ? 8 * compressed_bytes_ / living_ : 0; }

 private:
  std::vector<uint8_t> last_;
  double living_ = 0;
  double raw_bytes_ = 0;
  double compressed_bytes_ = 0;
};

}  // namespace phalanx
