#pragma once

#include <cstdint>
#include <vector>

#include "assets/tables.h"

namespace phalanx {

// sRGB with alpha, row by row from the top.
struct Texture {
  static constexpr uint32_t kMaxSide = 4096;

  uint32_t width = 0;
  uint32_t height = 0;
  Column<uint8_t> rgba;
};

std::vector<uint8_t> SaveTexture(const Texture& texture);
[[nodiscard]] Failure LoadTexture(std::span<const uint8_t> bytes, Texture& texture);

}  // namespace phalanx
