#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/tick.h"
#include "sim/core/standard_commands.h"

namespace phalanx {

// A new direction or a press, and the tick that it is meant for.
struct InputChange {
  Tick tick;
  HeroInput input;

  bool operator==(const InputChange&) const = default;
};

// Consecutive changes. They are numbered so that a client can repeat them until they are acked and
// the server can still apply each once.
struct InputRun {
  static constexpr size_t kMaxChanges = 36;

  uint32_t first = 0;
  std::vector<InputChange> changes;

  bool operator==(const InputRun&) const = default;
};

std::vector<uint8_t> EncodeInput(const InputRun& run);
std::optional<InputRun> DecodeInput(std::span<const uint8_t> bytes);

}  // namespace phalanx
