#include "sim/nav/terrain.h"

#include <cstdlib>

#include "sim/content/pack.h"
#include "state/column_list.h"

namespace phalanx {

Terrain::Terrain(const Setup& setup)
    : columns_(static_cast<int32_t>(setup.pack.map[0].columns)),
      rows_(static_cast<int32_t>(setup.pack.map[0].rows)),
      cell_size_(setup.pack.map[0].cell_size),
      to_cells_(cell_size_.raw),
      widest_(cell_size_ * 0.45_fx),
      size_(setup.pack.map[0].size()),
      heights_(setup.pack.heights),
      ground_(setup.pack.ground),
      types_(setup.pack.terrain),
      kinds_(setup.pack.walls) {
  for (const Gate& gate : setup.pack.gates) {
    kinds_.resize(static_cast<size_t>(columns_) * rows_);
    const Cell first = CellAt(gate.from);
    const Cell last = CellAt(gate.to - Vec2{{1}, {1}});
    for (int32_t y = first.y; y <= last.y; ++y) {
      std::fill_n(&kinds_[IndexOf({first.x, y})], last.x - first.x + 1,
                  static_cast<uint8_t>(2 + gate_open.size()));
    }
    gate_open.push_back(gate.open ? 1 : 0);
    gate_cells_.push_back({first, last});
  }
  if (!kinds_.empty() || !is_level()) MeasureClearance();
}

void Terrain::Declare(ColumnList& columns) {
  columns.Add("gate_open", gate_open, Rows::kFixed, Audience::kSeen).Range(0, 1);
}

void Terrain::MeasureClearance() {
  constexpr int16_t kFar = 10'000;
  clearance_.resize(static_cast<size_t>(columns_) * rows_);
  bool any_obstacle = false;
  for (int32_t y = 0; y < rows_; ++y) {
    for (int32_t x = 0; x < columns_; ++x) {
      bool obstacle = KindOf({x, y}) != 0;
      any_obstacle |= obstacle;
      int16_t clearance = obstacle ? -kFar : kFar;
      for (const Cell beside : {Cell{x - 1, y}, Cell{x + 1, y}, Cell{x, y - 1}, Cell{x, y + 1}}) {
        if (obstacle || !Contains(beside) || !IsLedge({x, y}, beside)) continue;
        any_obstacle = true;
        clearance = 0;
      }
      clearance_[IndexOf({x, y})] = clearance;
    }
  }
  if (!any_obstacle) {
    clearance_ = {};
    return;
  }

  // A distance transform, outwards and inwards at once: one sweep from each of two corners.
  const auto relax = [this](Cell cell, int32_t way) {
    int16_t& own = clearance_[IndexOf(cell)];
    const bool inside = KindOf(cell) != 0;
    for (const Cell step : {Cell{way, 0}, Cell{-1, way}, Cell{0, way}, Cell{1, way}}) {
      if (!Contains(cell + step)) continue;
      const int32_t other = clearance_[IndexOf(cell + step)];
      own = static_cast<int16_t>(inside ? std::max<int32_t>(own, std::min(other, 0) - 1)
                                        : std::min<int32_t>(own, std::max(other, 0) + 1));
    }
  };
  for (const int32_t way : {-1, 1}) {
    for (int32_t y = 0; y < rows_; ++y) {
      for (int32_t x = 0; x < columns_; ++x) {
        relax(way < 0 ? Cell{x, y} : Cell{columns_ - 1 - x, rows_ - 1 - y}, way);
      }
    }
  }
}

// Bilinear between cell centres, except that a neighbour across a ledge counts as level.
Fixed Terrain::Interpolate(Vec2 point) const {
  const Cell cell = CellAt(point);
  const Vec2 offset = point - CentreOf(cell);
  const int32_t x = std::clamp(cell.x + (offset.x < 0_fx ? -1 : 1), 0, columns_ - 1);
  const int32_t y = std::clamp(cell.y + (offset.y < 0_fx ? -1 : 1), 0, rows_ - 1);
  const Fixed own = HeightOf(cell);
  const auto height = [&](Cell other, Fixed most) {
    return Abs(HeightOf(other) - own) > most ? own : HeightOf(other);
  };
  const Fixed across = Abs(offset.x) / cell_size_;
  return Lerp(Lerp(own, height({x, cell.y}, cell_size_), across),
              Lerp(height({cell.x, y}, cell_size_), height({x, y}, cell_size_ * 2), across),
              Abs(offset.y) / cell_size_);
}

Vec2 Terrain::SlideAmongWalls(Vec3 from, Vec2 step, Fixed half) const {
  Vec2 at = from.xy();
  const Fixed longest = Max(Abs(step.x), Abs(step.y));
  const int32_t clear_cells = std::min<int32_t>(clearance_[IndexOf(CellAt(at))] - 1, 256);
  if (clear_cells > 0 && longest + half < cell_size_ * clear_cells) return Confine(at + step, half);

  // Pieces of under half a cell cannot pass through anything.
  const int32_t pieces = longest.raw / widest_.raw + 1;
  for (int32_t left = pieces; left > 0; --left) {
    const Vec2 piece = step / left;
    step -= piece;
    at.x = SlideAlong(false, piece.x, half, from.z, at);
    at.y = SlideAlong(true, piece.y, half, from.z, at);
    at = RoundCorner(at, half);
  }
  return at;
}

// Returns the coordinate that a step along one axis reaches.
Fixed Terrain::SlideAlong(bool north, Fixed step, Fixed half, Fixed z, Vec2 at) const {
  const Fixed along = north ? at.y : at.x;
  const bool forwards = step > 0_fx;
  const Fixed edge = along + step + (forwards ? half - Fixed{1} : -half);
  const int32_t line = edge.raw < 0 ? -1 : edge.raw / cell_size_.raw;
  const Cell own = CellAt(at);
  const Cell ahead = north ? Cell{own.x, line} : Cell{line, own.y};
  if (step == 0_fx || ahead == own ||
      (!IsBlocked(ahead) && HeightOf(ahead) <= Max(z, HeightOf(own) + cell_size_))) {
    return along + step;
  }
  return forwards ? Max(along, cell_size_ * line - half)
                  : Min(along, cell_size_ * (line + 1) + half);
}

// Keeps a body off the nearest corner of its cell, if that is a wall's.
Vec2 Terrain::RoundCorner(Vec2 at, Fixed half) const {
  const Cell own = CellAt(at);
  const Vec2 centre = CentreOf(own);
  const Cell way{at.x < centre.x ? -1 : 1, at.y < centre.y ? -1 : 1};
  const Vec2 corner = centre + Vec2{cell_size_ / 2 * way.x, cell_size_ / 2 * way.y};
  if (!Within(at - corner, half) || !IsBlocked(own + way)) return at;
  return corner + Split(at == corner ? centre - corner : at - corner).direction * half;
}

// Visits every cell that the line touches, until one is clear all the way to the end.
bool Terrain::Trace(Vec2 from, Vec2 to, uint8_t team) const {
  from = Confine(from);
  to = Confine(to);
  if (has_only_structures_ && !IsNearStructure(from) && Within(to - from, kNearby)) return true;
  Cell cell = CellAt(from);
  const Cell last = CellAt(to);
  const Cell way{to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
  const int64_t run = Abs(to.x - from.x).raw;
  const int64_t rise = Abs(to.y - from.y).raw;
  const Fixed to_side = Abs(cell_size_ * (cell.x + (way.x + 1) / 2) - from.x);
  const Fixed to_end = Abs(cell_size_ * (cell.y + (way.y + 1) / 2) - from.y);
  int64_t lead = to_end.raw * run - to_side.raw * rise;  // Positive if a side comes first.
  while (cell != last) {
    const int32_t left = std::max(std::abs(last.x - cell.x), std::abs(last.y - cell.y));
    if (clearance_[IndexOf(cell)] > left) return true;
    const bool sideways = cell.y == last.y || (cell.x != last.x && lead > 0);
    const Cell next = cell + (sideways ? Cell{way.x, 0} : Cell{0, way.y});
    if (clearance_[IndexOf(next)] <= 0 && !CanCross(cell, next, team)) return false;
    lead += cell_size_.raw * (sideways ? -rise : run);
    cell = next;
  }
  return true;
}

Vec2 Terrain::NearestFree(Vec2 point, Fixed radius) const {
  const Fixed half = HalfWidth(radius);
  point = Confine(point, half);
  if (is_open()) return point;
  Cell cell = CellAt(point);
  const int32_t clearance = clearance_[IndexOf(cell)];
  if (clearance > 1) return point;
  if (IsBlocked(cell)) {
    // The clearance counts every gate as shut, so it says how deep to start only when they are.
    const int32_t depth = std::ranges::count(gate_open, 1) == 0 ? -clearance : 1;
    cell = NearestCell(cell, depth, [this](Cell other) { return !IsBlocked(other); });
  }
  const Vec2 centre = CentreOf(cell);
  const Fixed play = cell_size_ / 2 - half;
  return {Clamp(point.x, centre.x - play, centre.x + play),
          Clamp(point.y, centre.y - play, centre.y + play)};
}

}  // namespace phalanx
