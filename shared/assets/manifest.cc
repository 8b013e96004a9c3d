#include "assets/manifest.h"

namespace phalanx {

std::string PackFileName(uint64_t hash) {
  std::string name;
  for (int shift = 60; shift >= 0; shift -= 4) name += "0123456789abcdef"[hash >> shift & 15];
  return name + ".pack";
}

}  // namespace phalanx
