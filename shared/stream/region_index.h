#pragma once

#include <cstdint>
#include <vector>

#include "stream/camera.h"
#include "stream/region_map.h"

namespace phalanx {

// A uniform grid over a team's regions, so that finding a camera's costs no scan of them all.
class RegionIndex {
 public:
  void Rebuild(const RegionMap& map);

  // Sets a bit in `marks` for each region that has agents and reaches into the camera's circle.
  // `marks` must have a bit for every region.
  void Mark(const Camera& camera, std::span<uint64_t> marks) const;

 private:
  struct Entry {
    RegionMap::Bounds bounds;
    uint32_t region = 0;
  };

  int32_t columns_ = 0;
  int32_t rows_ = 0;
  Vec2 widest_;                   // The greatest extent of a region along each axis.
  std::vector<uint32_t> starts_;  // In entries_, for each cell row by row, and then the end.
  std::vector<Entry> entries_;    // By the cell of their low corner.
};

}  // namespace phalanx
