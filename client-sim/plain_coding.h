#pragma once

#include <cstdint>
#include <vector>

#include "sim/world.h"

namespace phalanx {

// What two simpler ways would spend on the fields of every agent's track, with no headers and no
// projectiles: as fixed records, and as those records XORed with the last update's and compressed.
class PlainCoding {
 public:
  void AddUpdate(const World& world);

  // Both for a living agent and an update.
  double RawBits() const { return living_ > 0 ? 8 * raw_bytes_ / living_ : 0; }
  double XorZstdBits() const { return living_ > 0 ? 8 * compressed_bytes_ / living_ : 0; }

 private:
  std::vector<uint8_t> last_;
  double living_ = 0;
  double raw_bytes_ = 0;
  double compressed_bytes_ = 0;
};

}  // namespace phalanx
