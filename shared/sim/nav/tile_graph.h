#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/nav/nav_tile.h"

namespace phalanx {

// The abstract graph of hierarchical pathfinding (HPA*) for one body size and movement class: the
// portals at which a route can pass from tile to tile, and the cost between each two across a tile.
// It also knows which nodes any route joins. It is a cache, and a function of the terrain and its
// gates alone. Portals are the same whichever gates are open, so a gate redoes only its own tiles.
class TileGraph {
 public:
  // Two nodes, side by side in neighbouring tiles.
  struct Portal {
    std::array<Cell, 2> node;
    std::array<uint32_t, 2> tile;
    std::array<uint8_t, 2> place;  // In each tile's list of portals.

    Cell NodeIn(uint32_t in_tile) const { return node[tile[0] == in_tile ? 0 : 1]; }
  };
  struct Tile : NavTile {
    std::vector<uint32_t> portals;
    std::vector<uint32_t> costs;  // From each portal to each, row by row.
  };

  explicit TileGraph(const WalkGrid& grid);

  // Mends the graph if gates have moved since the last call.
  void FollowGates();

  const WalkGrid& grid() const { return grid_; }
  const std::vector<Portal>& portals() const { return portals_; }
  const std::vector<Tile>& tiles() const { return tiles_; }
  uint32_t TileOf(Cell node) const {
    return node.y / NavTile::kSide * across_ + node.x / NavTile::kSide;
  }

  // The costs from a node to each portal of its tile.
  void CostsToPortals(Cell node, std::span<uint32_t> costs) const;

  // Two nodes have the same region if a route joins them. One that does not fit has region 0.
  uint32_t RegionOf(Cell node) const;
  // The node nearest to `point` that a route from `from` can reach. Adds the tiles seen to `work`.
  Cell NearestReachable(Cell from, Vec2 point, uint32_t& work) const;

 private:
  void FindPortals(Cell first, Cell along, Cell across);
  void MeasureCosts(uint32_t index);
  void JoinPortals(uint32_t index, const auto& join) const;
  void LabelFixedRegions();
  void JoinRegionsThroughGates();

  WalkGrid grid_;
  int32_t across_, down_;
  std::vector<Tile> tiles_;
  std::vector<Portal> portals_;
  std::vector<uint32_t> gated_tiles_;
  std::vector<uint8_t> gates_;  // As they were at the last call.
  // A fixed region is joined without entering a tile that has a gate. Gates then join fixed
  // regions.
  std::vector<uint32_t> fixed_region_;  // By portal.
  std::vector<uint32_t> region_;        // By fixed region.
};

}  // namespace phalanx
