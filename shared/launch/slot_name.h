#pragma once

#include <cstdint>
#include <string_view>

#include "io/status.h"
#include "sim/content/pack.h"

namespace phalanx {

// A slot by its name or its number from 0.
absl::StatusOr<uint16_t> FindSlot(std::string_view name, const Pack& pack);

}  // namespace phalanx
