#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "bake/read/diagnostics.h"

namespace phalanx {

inline constexpr int kMaxRasterSide = 4096;

// A grid of samples as a file holds it: row by row, and the first row is the northern edge.
template <typename Sample>
struct Raster {
  Sample at(int column, int row) const {
    return samples[static_cast<size_t>(row) * width + column];
  }

  int width = 0;
  int height = 0;
  std::vector<Sample> samples;
};

// Reads a Moving AI grid or a PNG mask, told apart by content; a sample is 1 for a wall. In a mask,
// dark opaque pixels are walls.
std::optional<Raster<uint8_t>> ParseWalls(std::span<const uint8_t> bytes, const Place& file,
                                          Diagnostics& diagnostics);

// Reads a PNG's brightness, from 0 to 65535 whatever its bit depth.
std::optional<Raster<uint16_t>> ParseHeights(std::span<const uint8_t> bytes, const Place& file,
                                             Diagnostics& diagnostics);

}  // namespace phalanx
