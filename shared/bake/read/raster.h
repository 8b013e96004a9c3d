#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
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

// The samples of a map's grid.
inline constexpr uint8_t kOpenCell = 0;
inline constexpr uint8_t kWallCell = 1;

// Reads a Moving AI grid or a PNG mask, told apart by content. In a mask, dark opaque pixels are
// walls. In a grid, a cell that has one of `ground_letters` is open, and its sample is that letter.
std::optional<Raster<uint8_t>> ParseWalls(std::span<const uint8_t> bytes, const Place& file,
                                          Diagnostics& diagnostics,
                                          std::string_view ground_letters = {});

// Reads a PNG as red, green, blue and opacity.
using Colour = std::array<uint8_t, 4>;
std::optional<Raster<Colour>> ParseColours(std::span<const uint8_t> bytes, const Place& file,
                                           Diagnostics& diagnostics);

// Reads a PNG's brightness, from 0 to 65535 whatever its bit depth.
std::optional<Raster<uint16_t>> ParseHeights(std::span<const uint8_t> bytes, const Place& file,
                                             Diagnostics& diagnostics);

}  // namespace phalanx
