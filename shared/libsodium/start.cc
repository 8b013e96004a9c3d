#include "libsodium/start.h"

#include <sodium.h>

#include <cstdlib>

namespace phalanx {

void StartSodium() {
  static const int result = sodium_init();
  if (result < 0) std::abort();
}

}  // namespace phalanx
