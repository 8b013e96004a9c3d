#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "sim/legacy/tile.h"

namespace phalanx::legacy {

// The coarse map: the places where a route can pass from tile to tile, and the cost between each
// two of them across a tile. It is a function of the terrain and its gates.
class PortalGraph {
 public:
  // Two cells, side by side in neighbouring tiles.
  struct Portal {
    std::array<Cell, 2> cell;
    std::array<uint32_t, 2> tile;
    std::array<uint8_t, 2> place;  // In each tile's list of portals.
  };

  struct Tile {
    TileLinks links;
    std::vector<uint32_t> portals;
    std::vector<uint32_t> costs;  // From each portal to each, row by row.
  };

  // Builds the graph, or mends it after gates have changed. Returns whether it did either.
  bool Update(const Terrain& terrain);

  const std::vector<Portal>& portals() const { return portals_; }
  const std::vector<Tile>& tiles() const { return tiles_; }
  uint32_t TileOf(Cell cell) const {
    return cell.y / kTileSide * tiles_across_ + cell.x / kTileSide;
  }

  // Two cells have the same region if a route joins them. A blocked cell has region 0.
  uint32_t RegionOf(const Terrain& terrain, Cell cell) const {
    return regions_[terrain.IndexOf(cell)];
  }

 private:
  void FindPortals(const Terrain& terrain, Cell first, Cell along, Cell across);
  void MeasureTile(const Terrain& terrain, uint32_t index);
  void LabelRegions(const Terrain& terrain);

  int32_t tiles_across_ = 0;
  std::vector<Portal> portals_;
  std::vector<Tile> tiles_;
  std::vector<uint32_t> gated_tiles_;
  std::vector<uint32_t> regions_;
  std::vector<uint8_t> gates_;  // As they were at the last update.
};

}  // namespace phalanx::legacy
