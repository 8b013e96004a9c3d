#pragma once

#include <cstdint>
#include <optional>

#include "sim/content/pack.h"

namespace phalanx {

// The seed that the command line gives, or else the scenario's, or else `otherwise`.
inline uint64_t ChooseSeed(std::optional<uint64_t> given, const Pack& pack, uint64_t otherwise) {
  return given.value_or(pack.settings[0].has_seed ? pack.settings[0].seed : otherwise);
}

}  // namespace phalanx
