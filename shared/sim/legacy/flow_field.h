#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "sim/legacy/portal_graph.h"

namespace phalanx::legacy {

// The way to one cell from anywhere. The search over portals and the tiles are both done only as
// far as they are asked for, and what they give does not depend on the order of asking.
class FlowField {
 public:
  // Starts afresh, keeping the memory.
  void Reset(const Terrain& terrain, const PortalGraph& graph, Cell goal);

  Cell goal() const { return goal_; }

  // Makes sure that Waypoint can answer for a point.
  void Cover(const Terrain& terrain, const PortalGraph& graph, Vec2 point);

  // The furthest point of the route that can be walked to straight; `from` itself if there is no
  // route; nothing if the point is not covered yet.
  std::optional<Vec2> Waypoint(const Terrain& terrain, const PortalGraph& graph, Vec2 from) const;

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr uint8_t kGoalExit = 255;

  struct Node {
    uint32_t cost = TileCosts::kUnreachable;
    uint32_t next = kNone;  // The next portal, or none if the goal is next.
    uint8_t side = 0;       // The side of this portal that leads on.
    bool settled = false;
  };

  struct Patch {
    std::array<uint8_t, kTileCells> step;
    std::array<uint8_t, kTileCells> exit;  // A place in the tile's portals, or kGoalExit.
  };

  void Offer(const Terrain& terrain, const PortalGraph& graph, uint32_t portal, uint32_t tile,
             uint32_t cost, uint32_t next);
  void SettleNearest(const Terrain& terrain, const PortalGraph& graph);

  Cell goal_;
  std::vector<Node> nodes_;
  std::vector<uint64_t> open_;  // A heap of cost above portal: no two entries tie.
  std::vector<uint32_t> patch_of_tile_;
  std::vector<Patch> patches_;
};

}  // namespace phalanx::legacy
