// The input is a grid, a mask, a heightmap or painted ground.

#include "bake/read/raster.h"
#include "io/file.h"
#include "tests/fuzz/targets/targets.h"

namespace phalanx::fuzz {
namespace {

template <class Sample>
bool IsWhole(const std::optional<Raster<Sample>>& raster, const Diagnostics& diagnostics) {
  Require(raster || !diagnostics.ok(), "a map was refused with no reason");
  Require(!raster || (raster->width > 0 && raster->width <= kMaxRasterSide && raster->height > 0 &&
                      raster->height <= kMaxRasterSide &&
                      std::ssize(raster->samples) == int64_t{raster->width} * raster->height),
          "a map's size is wrong");
  return raster.has_value();
}

}  // namespace

bool FeedMap(View input) {
  Diagnostics of_walls;
  Diagnostics of_heights;
  Diagnostics of_colours;
  Diagnostics of_letters;
  IsWhole(ParseColours(input, Place("input"), of_colours), of_colours);
  IsWhole(ParseWalls(input, Place("input"), of_letters, "SRF~T"), of_letters);
  IsWhole(ParseHeights(input, Place("input"), of_heights), of_heights);
  return IsWhole(ParseWalls(input, Place("input"), of_walls), of_walls);
}

std::vector<Bytes> MapSeeds() {
  const View tiny = AsBytes("type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@T\r\nG.W\r\n");
  return {SourceFile("tests/golden/battles/keep.map"),
          SourceFile("tests/golden/battles/keep.png"),
          {tiny.begin(), tiny.end()}};
}

}  // namespace phalanx::fuzz
