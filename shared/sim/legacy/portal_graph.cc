#include "sim/legacy/portal_graph.h"

#include <cstdlib>

namespace phalanx::legacy {
namespace {

// A wider opening gets several portals. Closer ones would give straighter routes and cost more.
constexpr int32_t kPortalWidth = 11;

uint32_t OpenCost(Cell a, Cell b) {
  const int32_t x = std::abs(a.x - b.x);
  const int32_t y = std::abs(a.y - b.y);
  return kStraightCost * std::abs(x - y) + kDiagonalCost * std::min(x, y);
}

}  // namespace

bool PortalGraph::Update(const Terrain& terrain) {
  if (terrain.is_open() || (!tiles_.empty() && gates_ == terrain.gate_open)) return false;
  gates_ = terrain.gate_open;
  LabelRegions(terrain);
  if (!tiles_.empty()) {
    for (const uint32_t tile : gated_tiles_) MeasureTile(terrain, tile);
    return true;
  }

  tiles_across_ = (terrain.columns() + kTileSide - 1) / kTileSide;
  tiles_.resize(TileOf({terrain.columns() - 1, terrain.rows() - 1}) + 1);
  for (int32_t y = 0; y < terrain.rows(); y += kTileSide) {
    for (int32_t x = 0; x < terrain.columns(); x += kTileSide) {
      if (x > 0) FindPortals(terrain, {x - 1, y}, {0, 1}, {1, 0});
      if (y > 0) FindPortals(terrain, {x, y - 1}, {1, 0}, {0, 1});
      bool gated = false;
      for (int32_t place = 0; place < kTileCells; ++place) {
        gated |= terrain.KindOf({x + place % kTileSide, y + place / kTileSide}) > 1;
      }
      if (gated) gated_tiles_.push_back(TileOf({x, y}));
    }
  }
  for (uint32_t tile = 0; tile < tiles_.size(); ++tile) MeasureTile(terrain, tile);
  return true;
}

// Cuts one border into openings. A gate's cells make openings of their own, so the portals stay the
// same whichever gates are open.
void PortalGraph::FindPortals(const Terrain& terrain, Cell first, Cell along, Cell across) {
  const auto cell_at = [&](int32_t i) { return first + Cell{along.x * i, along.y * i}; };
  const auto passable = [&](Cell cell) {
    return terrain.KindOf(cell) != 1 && terrain.KindOf(cell + across) != 1 &&
           !terrain.IsLedge(cell, cell + across);
  };
  const auto joined = [&](Cell a, Cell b) {
    return terrain.KindOf(a) == terrain.KindOf(b) && !terrain.IsLedge(a, b);
  };
  for (int32_t start = 0, end = 1; start < kTileSide; start = end++) {
    if (!passable(cell_at(start))) continue;
    while (end < kTileSide && passable(cell_at(end)) && joined(cell_at(end - 1), cell_at(end)) &&
           joined(cell_at(end - 1) + across, cell_at(end) + across)) {
      ++end;
    }
    const int32_t pieces = (end - start + kPortalWidth - 1) / kPortalWidth;
    for (int32_t piece = 0; piece < pieces; ++piece) {
      const Cell cell = cell_at(start + (end - start) * (2 * piece + 1) / (2 * pieces));
      Portal portal{{cell, cell + across}, {TileOf(cell), TileOf(cell + across)}, {}};
      for (const int side : {0, 1}) {
        std::vector<uint32_t>& list = tiles_[portal.tile[side]].portals;
        portal.place[side] = static_cast<uint8_t>(list.size());
        list.push_back(static_cast<uint32_t>(portals_.size()));
      }
      portals_.push_back(portal);
    }
  }
}

void PortalGraph::MeasureTile(const Terrain& terrain, uint32_t index) {
  Tile& tile = tiles_[index];
  const auto number = static_cast<int32_t>(index);
  tile.links =
      LinkTile(terrain, {number % tiles_across_ * kTileSide, number / tiles_across_ * kTileSide});
  const bool open =
      std::count(tile.links.begin(), tile.links.end(), 255) == (kTileSide - 2) * (kTileSide - 2);
  const auto cell_of = [&](size_t place) {
    const Portal& portal = portals_[tile.portals[place]];
    return portal.cell[portal.tile[0] == index ? 0 : 1];
  };
  const size_t count = tile.portals.size();
  tile.costs.assign(count * count, TileCosts::kUnreachable);
  for (size_t from = 0; from + 1 < count; ++from) {
    TileCosts costs;
    if (!open) {
      costs.AddExit(PlaceInTile(cell_of(from)), 0, 0);
      costs.Spread(tile.links);
    }
    for (size_t to = from + 1; to < count; ++to) {
      tile.costs[from * count + to] = tile.costs[to * count + from] =
          open ? OpenCost(cell_of(from), cell_of(to)) : costs.cost(PlaceInTile(cell_of(to)));
    }
  }
}

void PortalGraph::LabelRegions(const Terrain& terrain) {
  regions_.assign(static_cast<size_t>(terrain.columns()) * terrain.rows(), 0);
  std::vector<Cell> front;
  std::vector<Cell> next_front;
  uint32_t region = 0;
  for (int32_t y = 0; y < terrain.rows(); ++y) {
    for (int32_t x = 0; x < terrain.columns(); ++x) {
      if (regions_[terrain.IndexOf({x, y})] != 0 || terrain.IsBlocked({x, y})) continue;
      regions_[terrain.IndexOf({x, y})] = ++region;
      for (front = {{x, y}}; !front.empty(); front.swap(next_front)) {
        next_front.clear();
        for (const Cell cell : front) {
          for (const int step : {0, 1, 4, 5}) {
            const Cell next = cell + kSteps[step];
            if (!terrain.CanCross(cell, next) || regions_[terrain.IndexOf(next)] != 0) continue;
            regions_[terrain.IndexOf(next)] = region;
            next_front.push_back(next);
          }
        }
      }
    }
  }
}

}  // namespace phalanx::legacy
