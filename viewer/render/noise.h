#pragma once

#include <cmath>
#include <cstdint>
#include <glm/common.hpp>
#include <glm/vec2.hpp>

namespace phalanx::viewer {

// Hashes three integers to a number in [0, 1).
inline float HashToUnit(uint32_t a, uint32_t b = 0, uint32_t c = 0) {
  uint32_t h = a * 0x9E3779B1U + b * 0x85EBCA77U + c * 0xC2B2AE3DU + 0x27D4EB2FU;
  h = (h ^ h >> 16) * 0x7FEB352DU;
  h = (h ^ h >> 15) * 0x846CA68BU;
  return static_cast<float>((h ^ h >> 16) >> 8) / (1 << 24);
}

// Smooth, from 0 to 1, with features one unit wide. It repeats after `period`, a power of two.
inline float SmoothNoise(glm::vec2 at, uint32_t seed, uint32_t period = 1 << 16) {
  const glm::ivec2 cell(glm::floor(at));
  const glm::vec2 share = glm::smoothstep(0.F, 1.F, glm::fract(at));
  const auto corner = [&](int x, int y) {
    return HashToUnit((cell.x + x) & (period - 1), (cell.y + y) & (period - 1), seed);
  };
  return glm::mix(glm::mix(corner(0, 0), corner(1, 0), share.x),
                  glm::mix(corner(0, 1), corner(1, 1), share.x), share.y);
}

}  // namespace phalanx::viewer
