#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.h"
#include "sim/content/terrain_type.h"
#include "sim/core/setup.h"
#include "state/column.h"

namespace phalanx {

class ColumnList;

struct Cell {
  int32_t x = 0;
  int32_t y = 0;

  bool operator==(const Cell&) const = default;
  Cell operator+(Cell b) const { return {x + b.x, y + b.y}; }
};

// The ground: walls, gates and heights. Two neighbouring cells whose heights differ by more than a
// cell's width meet at a ledge, which a body can fall from but cannot walk up.
class Terrain {
 public:
  Column<uint8_t> gate_open;

  explicit Terrain(const Setup& setup);
  void Declare(ColumnList& columns);

  int32_t columns() const { return columns_; }
  int32_t rows() const { return rows_; }
  Fixed cell_size() const { return cell_size_; }
  Vec2 size() const { return size_; }
  bool is_level() const { return heights_.empty(); }

  // Whether there is no wall, gate or ledge at all.
  bool is_open() const { return clearance_.empty(); }

  bool is_painted() const { return !ground_.empty(); }
  // Whether every straight line is the quickest way between its ends.
  bool is_featureless() const { return is_open() && is_level() && !is_painted(); }

  Vec2 Confine(Vec2 point, Fixed margin = {1}) const {
    return {Clamp(point.x, margin, size_.x - margin), Clamp(point.y, margin, size_.y - margin)};
  }
  bool Contains(Cell cell) const {
    return cell.x >= 0 && cell.y >= 0 && cell.x < columns_ && cell.y < rows_;
  }
  Cell CellAt(Vec2 point) const {
    return {std::clamp(point.x.raw / cell_size_.raw, 0, columns_ - 1),
            std::clamp(point.y.raw / cell_size_.raw, 0, rows_ - 1)};
  }
  Vec2 CentreOf(Cell cell) const {
    return {cell_size_ * cell.x + cell_size_ / 2, cell_size_ * cell.y + cell_size_ / 2};
  }
  uint32_t IndexOf(Cell cell) const { return cell.y * columns_ + cell.x; }

  // 0 for free ground, 1 for a wall or the outside, and 2 + its row for a gate.
  uint8_t KindOf(Cell cell) const {
    return !Contains(cell) ? 1 : kinds_.empty() ? 0 : kinds_[IndexOf(cell)];
  }
  bool IsBlocked(Cell cell) const {
    const uint8_t kind = KindOf(cell);
    return kind == 1 || (kind > 1 && gate_open[kind - 2] == 0);
  }
  Fixed HeightOf(Cell cell) const { return is_level() ? 0_fx : heights_[IndexOf(cell)]; }
  // The cell's kind of ground. Where nothing is painted, that is one with no effect.
  const TerrainType& TypeOf(Cell cell) const {
    static constexpr TerrainType kPlain;
    return is_painted() && ground_[IndexOf(cell)] != 0 ? types_[ground_[IndexOf(cell)] - 1]
                                                       : kPlain;
  }
  // No wall, gate or ledge is fewer than this many cells away, counting a diagonal step as one.
  int32_t ClearanceOf(Cell cell) const { return is_open() ? INT16_MAX : clearance_[IndexOf(cell)]; }
  bool IsLedge(Cell a, Cell b) const { return Abs(HeightOf(a) - HeightOf(b)) > cell_size_; }

  // Whether a route may go from a free cell to the one beside it.
  bool CanCross(Cell from, Cell to) const { return !IsBlocked(to) && !IsLedge(from, to); }

  Fixed GroundAt(Vec2 point) const { return is_level() ? 0_fx : Interpolate(point); }

  // Where a body ends up after a step of any length, sliding along what it meets.
  Vec2 Slide(Vec3 from, Vec2 step, Fixed radius) const {
    const Fixed half = HalfWidth(radius);
    return is_open() ? Confine(from.xy() + step, half) : SlideAmongWalls(from, step, half);
  }

  // Whether a straight walk meets no wall, shut gate or ledge.
  bool IsClear(Vec2 from, Vec2 to) const { return is_open() || Trace(from, to); }

  // The nearest place to `point` where a body of that radius can stand.
  Vec2 NearestFree(Vec2 point, Fixed radius) const;

  // The nearest cell that `accept` takes, looking in rings from `first_ring` out; else `from`.
  Cell NearestCell(Cell from, int32_t first_ring, const auto& accept) const {
    Cell best = from;
    int32_t least = INT32_MAX;
    const auto visit = [&](int32_t x, int32_t y) {
      const Cell cell = from + Cell{x, y};
      if (x * x + y * y >= least || !Contains(cell) || !accept(cell)) return;
      best = cell;
      least = x * x + y * y;
    };
    for (int32_t r = first_ring; r < std::max(columns_, rows_) && r * r < least; ++r) {
      for (int32_t along = -r; along <= r; ++along) {
        visit(along, -r);
        visit(along, r);
        visit(-r, along);
        visit(r, along);
      }
    }
    return best;
  }

 private:
  // Slide treats a body as narrower than a cell. WallCollision deals with wider ones.
  Fixed HalfWidth(Fixed radius) const { return Min(radius, widest_); }

  void MeasureClearance();
  Fixed Interpolate(Vec2 point) const;
  Vec2 SlideAmongWalls(Vec3 from, Vec2 step, Fixed half) const;
  Fixed SlideAlong(bool north, Fixed step, Fixed half, Fixed z, Vec2 at) const;
  Vec2 RoundCorner(Vec2 at, Fixed half) const;
  bool Trace(Vec2 from, Vec2 to) const;

  int32_t columns_, rows_;
  Fixed cell_size_;
  Fixed widest_;
  Vec2 size_;
  std::span<const Fixed> heights_;
  std::span<const uint8_t> ground_;
  std::span<const TerrainType> types_;
  std::vector<uint8_t> kinds_;
  // Cells to the nearest wall, gate or ledge by king's moves, which lets most steps and lines skip
  // every test. Inside an obstacle it is zero or less: minus the cells to its edge.
  std::vector<int16_t> clearance_;
};

}  // namespace phalanx
