#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "replay/replay.h"
#include "state/machine.h"

namespace phalanx {

class Registry;

enum class Verdict : uint8_t {
  kOk,
  kIncomplete,  // It is cut short, and right as far as it goes.
  kMismatch,    // The battle does not play out as it says.
  kCorrupt,     // A checksum or the structure is wrong, or it passes replay/limits.h.
  kForged,      // The signature is wrong, or not that of the given key.
};
constexpr std::string_view NamesOf(Verdict /*unused*/) {
  return "ok incomplete mismatch corrupt forged";
}

struct Verification {
  Verdict verdict = Verdict::kOk;
  std::string message;  // Why it is not ok, with the file's name.
  Tick ticks;  // The last intact tick, and its full hash; or if that is unknown, its tick hash.
  std::optional<uint64_t> hash;
  std::optional<Tick> first_bad_tick;
  std::optional<PublicKey> signer;
};

struct VerifyOptions {
  std::optional<PublicKey> signer;  // Without it, any genuine signature passes, as does none.
  Machine machine;
  std::function<void(uint64_t ticks)> on_start;
  std::function<void()> on_tick;  // Called from any thread.
};

// Plays the replay again, the stretches between keyframes in parallel, and compares every hash,
// every keyframe, the result and the signature. An error means that no verdict could be reached.
absl::StatusOr<Verification> VerifyReplay(const std::string& path, const Registry& registry,
                                          const VerifyOptions& options = {});

}  // namespace phalanx
