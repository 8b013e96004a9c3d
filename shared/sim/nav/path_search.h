#pragma once

#include <array>
#include <span>
#include <vector>

#include "sim/nav/tile_graph.h"

namespace phalanx {

// A place at which a route would have to wait, and the walk that would take as long.
struct Congestion {
  Vec2 at;
  Fixed metres;
};

// Finds paths by hierarchical A* (HPA*):
//   1. A* over a TileGraph's portals, with congestion as a toll on the ways that pass it.
//   2. Each hop across a tile is refined to nodes.
//   3. String pulling, forwards and then backwards, leaves only the corners. A short cut is
//      taken if it is no slower, so a path still goes round mud and along roads.
// The object holds only scratch memory, so a result depends on nothing but the arguments.
class PathSearch {
 public:
  // The corners from `from` to `to`, both included. A route must join `start` and `goal`, which are
  // the nodes near them. The result lasts until the next call. `work` grows by about one for each
  // 10 ns.
  std::span<const Vec2> Find(const TileGraph& graph, const WalkGrid& grid, Vec2 from, Cell start,
                             Vec2 to, Cell goal, std::span<const Congestion> congestion,
                             uint32_t& work);

  // The lowest cost of a step on any ground of the map, which keeps the heuristic admissible.
  uint32_t least_weight = WalkGrid::kPlainCost;

 private:
  static constexpr size_t kMostPortalsOfTile = size_t{4} * NavTile::kSide;
  using PortalCosts = std::array<uint32_t, kMostPortalsOfTile>;

  // The worst congestion in a tile. Only the ways that pass it pay the tile's toll.
  struct Choke {
    uint32_t tile;
    Cell node;
    Fixed metres;
    bool is_measured = false;
    PortalCosts to_portals{};
  };

  static constexpr uint32_t kNone = UINT32_MAX;
  struct Visit {
    uint32_t search = 0;  // The rest is from an earlier search if this is not `search_`.
    uint32_t cost = 0;
    uint32_t previous = kNone;
    uint32_t tile = 0;  // Across which it was reached.
  };
  struct Query;

  uint32_t SearchPortals(const Query& query);
  void Refine(const Query& query, uint32_t last_portal);
  const Choke* ChokeOf(const Query& query, uint32_t tile);
  void AppendHop(const Query& query, uint32_t index, Cell from, Cell to);
  void AppendLine(const Query& query, Vec2 to);
  bool IsShortCut(const Query& query, Vec2 from, Vec2 to, int64_t cost) const;
  void PullString(const Query& query, bool backwards);

  uint32_t search_ = 0;
  std::vector<Visit> visits_;    // By portal.
  std::vector<uint32_t> tolls_;  // By tile; all zero between searches.
  std::vector<Choke> chokes_;
  std::vector<uint64_t> open_;
  std::vector<uint32_t> chain_;
  std::vector<Vec2> points_;    // The path, about a cell apart.
  std::vector<int64_t> costs_;  // From its start to each point.
  std::vector<Vec2> corners_;
};

}  // namespace phalanx
