#include "bake/read/raster.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <algorithm>
#include <array>
#include <memory>

#include "bake/read/decimal.h"
#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

constexpr std::string_view kOpenCells = ".GS";   // Ground, ground and swamp.
constexpr std::string_view kWallCells = "@OTW";  // Out of bounds twice, trees and water.

using GreyPixel = std::array<uint16_t, 2>;  // Brightness and opacity.

bool IsPng(std::span<const uint8_t> bytes) {
  constexpr std::array<uint8_t, 4> kSignature = {0x89, 'P', 'N', 'G'};
  return bytes.size() >= 4 && std::ranges::equal(bytes.first(4), kSignature);
}

template <typename Sample, size_t kChannels>
std::optional<Raster<Sample>> ParsePng(std::span<const uint8_t> bytes, const Place& file,
                                       Sample (*sample)(std::array<uint16_t, kChannels>),
                                       Diagnostics& diagnostics, bool at_corners = false) {
  Raster<Sample> raster;
  const int size = static_cast<int>(bytes.size());
  int channels = 0;
  if (stbi_info_from_memory(bytes.data(), size, &raster.width, &raster.height, &channels) != 0 &&
      std::max(raster.width, raster.height) > kMaxRasterSide + (at_corners ? 1 : 0)) {
    diagnostics.Error(file, fmt::format("is {} x {} pixels; the limit is {} a side{}", raster.width,
                                        raster.height, kMaxRasterSide,
                                        at_corners ? ", plus one for the far edge" : ""));
    return std::nullopt;
  }
  const std::unique_ptr<uint16_t, void (*)(void*)> pixels(
      stbi_load_16_from_memory(bytes.data(), size, &raster.width, &raster.height, &channels,
                               kChannels),
      stbi_image_free);
  if (!pixels) {
    diagnostics.Error(file, "is a damaged or cut PNG");
    return std::nullopt;
  }
  raster.samples.resize(static_cast<size_t>(raster.width) * raster.height);
  for (size_t i = 0; i < raster.samples.size(); ++i) {
    std::array<uint16_t, kChannels> pixel;
    std::copy_n(pixels.get() + kChannels * i, kChannels, pixel.begin());
    raster.samples[i] = sample(pixel);
  }
  return raster;
}

// Reads "type octile", "height 256", "width 256" and "map", then a character for each cell.
class MovingAiParser {
 public:
  MovingAiParser(std::string_view text, std::string_view ground_letters, const Place& file,
                 Diagnostics& diagnostics)
      : rest_(text), ground_letters_(ground_letters), file_(file), diagnostics_(diagnostics) {}

  std::optional<Raster<uint8_t>> Parse() {
    if (!ParseHeader() || !ParseRows()) return std::nullopt;
    return std::move(raster_);
  }

 private:
  bool ParseHeader() {
    while (const std::optional<std::string_view> line = NextLine()) {
      const size_t space = std::min(line->find_first_of(" \t:="), line->size());
      const std::string word = FoldName(line->substr(0, space));
      if (word == "map") {
        return (raster_.width > 0 && raster_.height > 0) ||
               Fail("the lines 'height N' and 'width N' must come before 'map'");
      }
      if (word == "width" || word == "height") {
        const std::string_view text = Trim(line->substr(std::min(space + 1, line->size())));
        const absl::StatusOr<Decimal> number = Decimal::Parse(text);
        const uint64_t side = number.ok() ? number->ToUnsigned().value_or(0) : 0;
        if (side == 0 || side > kMaxRasterSide) {
          return Fail(fmt::format("the {} is {}; it must be from 1 to the limit of {} cells", word,
                                  Quote(text), kMaxRasterSide));
        }
        (word == "width" ? raster_.width : raster_.height) = static_cast<int>(side);
      } else if (word != "type") {
        return Fail(
            fmt::format("{} is not part of a Moving AI header (type, height, width, map), "
                        "and the file is not a PNG",
                        Quote(*line)));
      }
    }
    return Fail("the file ends before the line 'map'");
  }

  bool ParseRows() {
    for (int row = 0; row < raster_.height; ++row) {
      const std::optional<std::string_view> line = NextLine();
      if (!line) return Fail(fmt::format("the map ends after {} of {} rows", row, raster_.height));
      for (size_t column = 0; column < line->size(); ++column) {
        const auto cell = static_cast<char>(std::toupper(static_cast<uint8_t>((*line)[column])));
        const bool wall = kWallCells.find(cell) != std::string_view::npos;
        const bool painted = ground_letters_.find(cell) != std::string_view::npos;
        if (!wall && !painted && kOpenCells.find(cell) == std::string_view::npos) {
          return Fail(
              fmt::format("column {} is neither open ground ({}) nor a wall ({}){}", column + 1,
                          kOpenCells, kWallCells,
                          ground_letters_.empty()
                              ? "; other kinds of ground need `rules = 2`"
                              : fmt::format(" nor in the terrain table ({})", ground_letters_)));
        }
        raster_.samples.push_back(painted ? static_cast<uint8_t>(cell)
                                  : wall  ? kWallCell
                                          : kOpenCell);
      }
      if (std::ssize(*line) != raster_.width) {
        return Fail(
            fmt::format("the row has {} cells, but the width is {}", line->size(), raster_.width));
      }
    }
    return !NextLine() ||
           Fail(fmt::format("the map has more rows than its height, {}", raster_.height));
  }

  // The next line that is neither blank nor a comment.
  std::optional<std::string_view> NextLine() {
    while (!rest_.empty()) {
      const size_t end = std::min(rest_.find('\n'), rest_.size() - 1) + 1;
      const std::string_view line = Trim(rest_.substr(0, end));
      rest_.remove_prefix(end);
      ++line_;
      if (!line.empty() && !line.starts_with("# ")) return line;
    }
    return std::nullopt;
  }

  bool Fail(const std::string& cause) {
    diagnostics_.Error(file_.AtLine(line_), cause);
    return false;
  }

  std::string_view rest_;
  std::string_view ground_letters_;
  const Place& file_;
  Diagnostics& diagnostics_;
  int line_ = 0;
  Raster<uint8_t> raster_;
};

}  // namespace

std::optional<Raster<uint8_t>> ParseWalls(std::span<const uint8_t> bytes, const Place& file,
                                          Diagnostics& diagnostics,
                                          std::string_view ground_letters) {
  if (IsPng(bytes)) {
    const auto is_wall = [](GreyPixel pixel) {
      return pixel[0] < 0x8000 && pixel[1] >= 0x8000 ? kWallCell : kOpenCell;
    };
    return ParsePng<uint8_t, 2>(bytes, file, is_wall, diagnostics);
  }
  const std::optional<std::string> text = DecodeText(bytes, file, diagnostics);
  return text ? MovingAiParser(*text, ground_letters, file, diagnostics).Parse() : std::nullopt;
}

std::optional<Raster<uint16_t>> ParseHeights(std::span<const uint8_t> bytes, const Place& file,
                                             Diagnostics& diagnostics) {
  if (!IsPng(bytes)) {
    diagnostics.Error(file, "is not a PNG; a heightmap is a grey PNG of 8 or 16 bits");
    return std::nullopt;
  }
  // Terrain tools give a height to each corner of a cell, so their sides are a power of two plus
  // one.
  return ParsePng<uint16_t, 2>(
      bytes, file, [](GreyPixel pixel) { return pixel[0]; }, diagnostics, true);
}

std::optional<Raster<Colour>> ParseColours(std::span<const uint8_t> bytes, const Place& file,
                                           Diagnostics& diagnostics) {
  if (!IsPng(bytes)) {
    diagnostics.Error(file, "is not a PNG; ground is painted in the terrain table's colours");
    return std::nullopt;
  }
  const auto narrow = [](std::array<uint16_t, 4> pixel) {
    Colour colour;
    std::ranges::transform(pixel, colour.begin(),
                           [](uint16_t channel) { return static_cast<uint8_t>(channel >> 8); });
    return colour;
  };
  return ParsePng<Colour, 4>(bytes, file, narrow, diagnostics, true);
}

}  // namespace phalanx
