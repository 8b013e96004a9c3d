#include "sim/legacy/flow_field.h"

#include <functional>

namespace phalanx::legacy {

void FlowField::Reset(const Terrain& terrain, const PortalGraph& graph, Cell goal) {
  goal_ = goal;
  nodes_.assign(graph.portals().size(), {});
  patch_of_tile_.assign(graph.tiles().size(), kNone);
  open_.clear();
  patches_.clear();

  const uint32_t tile = graph.TileOf(goal);
  TileCosts costs;
  costs.AddExit(PlaceInTile(goal), 0, kGoalExit);
  costs.Spread(graph.tiles()[tile].links);
  for (const uint32_t index : graph.tiles()[tile].portals) {
    const PortalGraph::Portal& portal = graph.portals()[index];
    const uint32_t cost = costs.cost(PlaceInTile(portal.cell[portal.tile[0] == tile ? 0 : 1]));
    if (cost != TileCosts::kUnreachable) {
      Offer(terrain, graph, index, tile, cost + kStraightCost, kNone);
    }
  }
}

// A node's cost is that from its far cell, so it includes the step across the border.
void FlowField::Offer(const Terrain& terrain, const PortalGraph& graph, uint32_t portal,
                      uint32_t tile, uint32_t cost, uint32_t next) {
  if (cost >= nodes_[portal].cost) return;
  const PortalGraph::Portal& crossing = graph.portals()[portal];
  if (terrain.IsBlocked(crossing.cell[0]) || terrain.IsBlocked(crossing.cell[1])) return;
  nodes_[portal] = {cost, next, static_cast<uint8_t>(crossing.tile[0] == tile ? 0 : 1), false};
  open_.push_back(uint64_t{cost} << 32 | portal);
  std::push_heap(open_.begin(), open_.end(), std::greater());
}

void FlowField::SettleNearest(const Terrain& terrain, const PortalGraph& graph) {
  std::pop_heap(open_.begin(), open_.end(), std::greater());
  const auto index = static_cast<uint32_t>(open_.back());
  open_.pop_back();
  Node& node = nodes_[index];
  if (node.settled) return;
  node.settled = true;

  const PortalGraph::Portal& portal = graph.portals()[index];
  const int far = 1 - node.side;
  const PortalGraph::Tile& tile = graph.tiles()[portal.tile[far]];
  const size_t count = tile.portals.size();
  for (size_t other = 0; other < count; ++other) {
    const uint32_t cost = tile.costs[portal.place[far] * count + other];
    if (cost == TileCosts::kUnreachable) continue;
    Offer(terrain, graph, tile.portals[other], portal.tile[far], node.cost + cost + kStraightCost,
          index);
  }
}

void FlowField::Cover(const Terrain& terrain, const PortalGraph& graph, Vec2 point) {
  const uint32_t tile_index = graph.TileOf(terrain.CellAt(point));
  if (patch_of_tile_[tile_index] != kNone) return;
  const PortalGraph::Tile& tile = graph.tiles()[tile_index];

  TileCosts costs;
  if (tile_index == graph.TileOf(goal_)) costs.AddExit(PlaceInTile(goal_), 0, kGoalExit);
  for (size_t place = 0; place < tile.portals.size(); ++place) {
    const Node& node = nodes_[tile.portals[place]];
    while (!node.settled && !open_.empty()) SettleNearest(terrain, graph);
    const PortalGraph::Portal& portal = graph.portals()[tile.portals[place]];
    if (node.settled && portal.tile[node.side] != tile_index) {
      costs.AddExit(PlaceInTile(portal.cell[1 - node.side]), node.cost,
                    static_cast<uint8_t>(place));
    }
  }
  costs.Spread(tile.links);

  patch_of_tile_[tile_index] = static_cast<uint32_t>(patches_.size());
  Patch& patch = patches_.emplace_back();
  for (int32_t place = 0; place < kTileCells; ++place) {
    const bool reachable = costs.cost(place) != TileCosts::kUnreachable;
    patch.step[place] = reachable ? costs.StepFrom(tile.links, place) : UINT8_MAX;
    patch.exit[place] = costs.exit(place);
  }
}

std::optional<Vec2> FlowField::Waypoint(const Terrain& terrain, const PortalGraph& graph,
                                        Vec2 from) const {
  const Cell start = terrain.CellAt(from);
  const uint32_t tile = graph.TileOf(start);
  if (patch_of_tile_[tile] == kNone) return std::nullopt;
  const Patch& patch = patches_[patch_of_tile_[tile]];
  if (patch.step[PlaceInTile(start)] == UINT8_MAX) return from;

  // Aiming past the tile's exit keeps a crowd from squeezing through one cell of a wide opening.
  Cell exit = goal_;
  if (const uint8_t place = patch.exit[PlaceInTile(start)]; place != kGoalExit) {
    const uint32_t portal = graph.tiles()[tile].portals[place];
    const uint32_t next = nodes_[portal].next;
    const Vec2 beyond =
        terrain.CentreOf(next == kNone ? goal_ : graph.portals()[next].cell[nodes_[next].side]);
    if (terrain.IsClear(from, beyond)) return beyond;
    exit = graph.portals()[portal].cell[nodes_[portal].side];
  }
  if (terrain.IsClear(from, terrain.CentreOf(exit))) return terrain.CentreOf(exit);

  std::array<Cell, 9> path{start};
  for (size_t i = 1; i < path.size(); ++i) {
    const uint8_t step = patch.step[PlaceInTile(path[i - 1])];
    path[i] = step < 8 ? path[i - 1] + kSteps[step] : path[i - 1];
  }
  for (const size_t i : {8U, 4U, 2U}) {
    if (terrain.IsClear(from, terrain.CentreOf(path[i]))) return terrain.CentreOf(path[i]);
  }
  return terrain.CentreOf(path[1]);
}

}  // namespace phalanx::legacy
