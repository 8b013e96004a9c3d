#include "sim/nav/tile_graph.h"

#include <algorithm>
#include <numeric>

namespace phalanx {
namespace {

// A wider opening gets several portals.
constexpr int32_t kPortalSpacing = 8;
constexpr uint32_t kPocketRegions = 1U << 31;  // The first region of those that have no portal.

// Union-find, in which the lowest member stands for each set.
uint32_t RootOf(std::vector<uint32_t>& parents, uint32_t member) {
  while (parents[member] != member) member = parents[member] = parents[parents[member]];
  return member;
}

void Unite(std::vector<uint32_t>& parents, uint32_t a, uint32_t b) {
  a = RootOf(parents, a);
  b = RootOf(parents, b);
  parents[std::max(a, b)] = std::min(a, b);
}

}  // namespace

TileGraph::TileGraph(const WalkGrid& grid)
    : grid_(grid),
      across_((grid.terrain().columns() - 1) / NavTile::kSide + 1),
      down_((grid.terrain().rows() - 1) / NavTile::kSide + 1),
      tiles_(static_cast<size_t>(across_) * down_),
      gates_(grid.terrain().gate_open) {
  for (int32_t index = 0; index < across_ * down_; ++index) {
    const Cell corner{index % across_ * NavTile::kSide, index / across_ * NavTile::kSide};
    tiles_[index].Measure(grid_, corner);
    if (tiles_[index].has_gate()) gated_tiles_.push_back(index);
    if (corner.x > 0) FindPortals(corner + Cell{-1, 0}, {0, 1}, {1, 0});
    if (corner.y > 0) FindPortals(corner + Cell{0, -1}, {1, 0}, {0, 1});
  }
  for (uint32_t tile = 0; tile < tiles_.size(); ++tile) MeasureCosts(tile);
  LabelFixedRegions();
  JoinRegionsThroughGates();
}

// Cuts one border into openings, each with the same gates and the same ground all along it.
void TileGraph::FindPortals(Cell first, Cell along, Cell across) {
  const auto node_at = [&](int32_t i) { return first + Cell{along.x * i, along.y * i}; };
  const auto kind_at = [&](int32_t i) -> uint64_t {
    const Cell near = node_at(i);
    const uint64_t near_gates = grid_.GateSignature(near);
    const uint64_t far_gates = grid_.GateSignature(near + across);
    if (near_gates == 0 || far_gates == 0 || !grid_.Joins(near, near + across)) return 0;
    return near_gates << 48 | far_gates << 32 | grid_.WeightOf(grid_.MiddleOf(near));
  };
  for (int32_t start = 0, end = 1; start < NavTile::kSide; start = end++) {
    const uint64_t kind = kind_at(start);
    if (kind == 0) continue;
    while (end < NavTile::kSide && kind_at(end) == kind &&
           grid_.Joins(node_at(end - 1), node_at(end)) &&
           grid_.Joins(node_at(end - 1) + across, node_at(end) + across)) {
      ++end;
    }
    const int32_t pieces = (end - start - 1) / kPortalSpacing + 1;
    for (int32_t piece = 0; piece < pieces; ++piece) {
      const Cell node = node_at(start + (end - start) * (2 * piece + 1) / (2 * pieces));
      Portal portal{{node, node + across}, {TileOf(node), TileOf(node + across)}, {}};
      for (const int side : {0, 1}) {
        std::vector<uint32_t>& list = tiles_[portal.tile[side]].portals;
        portal.place[side] = static_cast<uint8_t>(list.size());
        list.push_back(static_cast<uint32_t>(portals_.size()));
      }
      portals_.push_back(portal);
    }
  }
}

void TileGraph::CostsToPortals(Cell node, std::span<uint32_t> costs) const {
  const uint32_t index = TileOf(node);
  const Tile& tile = tiles_[index];
  NavTile::Spread spread;
  if (!tile.is_plain()) tile.SpreadFrom(grid_, node, spread);
  for (size_t place = 0; place < tile.portals.size(); ++place) {
    const Cell to = portals_[tile.portals[place]].NodeIn(index);
    costs[place] =
        tile.is_plain() ? grid_.CostBetween(node, to) : spread.cost[NavTile::PlaceOf(to)];
  }
}

void TileGraph::MeasureCosts(uint32_t index) {
  Tile& tile = tiles_[index];
  const size_t count = tile.portals.size();
  tile.costs.resize(count * count);
  for (size_t from = 0; from < count; ++from)
    CostsToPortals(portals_[tile.portals[from]].NodeIn(index),
                   std::span(tile.costs).subspan(from * count));
}

// Calls `join` on enough pairs of portals to connect all that the tile connects.
void TileGraph::JoinPortals(uint32_t index, const auto& join) const {
  const Tile& tile = tiles_[index];
  const size_t count = tile.portals.size();
  for (size_t from = 1; from < count; ++from) {
    size_t to = 0;
    while (to < from && tile.costs[from * count + to] == NavTile::kUnreachable) ++to;
    if (to < from) join(tile.portals[from], tile.portals[to]);
  }
}

void TileGraph::LabelFixedRegions() {
  std::vector<uint32_t> parents(portals_.size());
  std::iota(parents.begin(), parents.end(), 0);
  for (uint32_t tile = 0; tile < tiles_.size(); ++tile) {
    if (!tiles_[tile].has_gate())
      JoinPortals(tile, [&](uint32_t a, uint32_t b) { Unite(parents, a, b); });
  }
  fixed_region_.resize(portals_.size());
  uint32_t regions = 0;
  for (uint32_t portal = 0; portal < portals_.size(); ++portal) {
    const uint32_t root = RootOf(parents, portal);
    fixed_region_[portal] = root == portal ? regions++ : fixed_region_[root];
  }
  region_.resize(regions);
}

void TileGraph::JoinRegionsThroughGates() {
  std::iota(region_.begin(), region_.end(), 0);
  for (const uint32_t tile : gated_tiles_)
    JoinPortals(
        tile, [&](uint32_t a, uint32_t b) { Unite(region_, fixed_region_[a], fixed_region_[b]); });
  for (uint32_t fixed = 0; fixed < region_.size(); ++fixed) region_[fixed] = RootOf(region_, fixed);
}

void TileGraph::FollowGates() {
  const Terrain& terrain = grid_.terrain();
  if (gates_ == terrain.gate_open) return;
  const int32_t side = NavTile::kSide + grid_.span() - 1;
  for (const uint32_t index : gated_tiles_) {
    Tile& tile = tiles_[index];
    bool moved = false;
    for (int32_t i = 0; i < side * side && !moved; ++i) {
      const uint8_t kind = terrain.KindOf(tile.corner() + Cell{i % side, i / side});
      moved = kind > 1 && gates_[kind - 2] != terrain.gate_open[kind - 2];
    }
    if (!moved) continue;
    tile.Measure(grid_, tile.corner());
    MeasureCosts(index);
  }
  gates_ = terrain.gate_open;
  JoinRegionsThroughGates();
}

uint32_t TileGraph::RegionOf(Cell node) const {
  const uint32_t index = TileOf(node);
  const Tile& tile = tiles_[index];
  const uint16_t component = tile.ComponentOf(node);
  if (component == 0) return 0;
  for (const uint32_t portal : tile.portals) {
    if (tile.ComponentOf(portals_[portal].NodeIn(index)) == component)
      return region_[fixed_region_[portal]] + 1;
  }
  return kPocketRegions + index * 2 * NavTile::kNodes + component;
}

// Looks at rings of tiles round the point, and at the nodes of only those that touch the region.
Cell TileGraph::NearestReachable(Cell from, Vec2 point, uint32_t& work) const {
  const uint32_t region = RegionOf(from);
  const Cell wanted = grid_.terrain().CellAt(point);
  point = grid_.terrain().CentreOf(wanted);
  const Cell centre{wanted.x / NavTile::kSide, wanted.y / NavTile::kSide};
  Cell best = from;
  int64_t least = LengthSquared(grid_.PointOf(from) - point);
  const auto is_too_far = [&](int32_t cells) {
    return Square(grid_.terrain().cell_size() * std::max(cells - grid_.span(), 0)) >= least;
  };
  const auto visit = [&](int32_t x, int32_t y) {
    if (x < 0 || y < 0 || x >= across_ || y >= down_) return;
    ++work;
    const Tile& tile = tiles_[y * across_ + x];
    const auto is_in_region = [&](uint32_t portal) {
      return region_[fixed_region_[portal]] + 1 == region;
    };
    if (&tile != &tiles_[TileOf(from)] && std::ranges::none_of(tile.portals, is_in_region)) return;
    work += NavTile::kNodes / 2;
    for (int32_t place = 0; place < NavTile::kNodes; ++place) {
      const Cell node = tile.NodeAt(place);
      if (tile.ComponentOf(node) == 0) continue;
      const int64_t distance = LengthSquared(grid_.PointOf(node) - point);
      if (distance >= least || RegionOf(node) != region) continue;
      best = node;
      least = distance;
    }
  };
  visit(centre.x, centre.y);
  for (int32_t ring = 1;
       ring < std::max(across_, down_) && !is_too_far((ring - 1) * NavTile::kSide); ++ring) {
    for (int32_t along = -ring; along < ring; ++along) {
      visit(centre.x + along, centre.y - ring);
      visit(centre.x + ring, centre.y + along);
      visit(centre.x - along, centre.y + ring);
      visit(centre.x - ring, centre.y - along);
    }
  }
  return best;
}

}  // namespace phalanx
