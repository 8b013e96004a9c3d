#pragma once

namespace phalanx {

// Call it before using libsodium, which picks its fastest code then. Any thread may, and only the
// first call costs anything. It aborts if the system has no source of randomness, as nothing can
// then be done safely.
void StartSodium();

}  // namespace phalanx
