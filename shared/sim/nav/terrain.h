#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "math/divider.h"
#include "math/vector.h"
#include "sim/content/terrain_type.h"
#include "sim/core/prefetch.h"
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

// A rectangle of cells, with both corners.
struct CellRect {
  Cell first, last;

  bool operator==(const CellRect&) const = default;
  CellRect Grown(int32_t cells) const {
    return {first + Cell{-cells, -cells}, last + Cell{cells, cells}};
  }

  void ForEach(const auto& visit) const {
    for (int32_t y = first.y; y <= last.y; ++y) {
      for (int32_t x = first.x; x <= last.x; ++x) visit(Cell{x, y});
    }
  }
};

// What a structure is to the ground. One of no height covers nothing.
struct Footprint {
  CellRect cells;
  Fixed height;
  uint8_t team = 0;
  bool open = false;  // It is a gate, and lets its team through.

  bool operator==(const Footprint&) const = default;
  bool stands() const { return height > 0_fx; }
};

// The ground: walls, gates, structures and heights. Two neighbouring cells whose heights differ by
// more than a cell's width meet at a ledge, which a body can fall from but cannot walk up.
class Terrain {
 public:
  static constexpr uint8_t kStructureKind = 255;

  // In place of a team: the ground as it is, on which an open gate stops nobody. Routes name a
  // team, and count an enemy's gate as shut, as it will be when they get there.
  static constexpr uint8_t kAnyTeam = 255;

  Column<uint8_t> gate_open;

  explicit Terrain(const Setup& setup);
  void Declare(ColumnList& columns);

  int32_t columns() const { return columns_; }
  int32_t rows() const { return rows_; }
  Fixed cell_size() const { return cell_size_; }
  Vec2 size() const { return size_; }
  bool is_level() const { return heights_.empty(); }

  // Whether there is no wall, gate or ledge at all, and no structure is to be expected.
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
    return {to_cells_(Clamp(point.x, {}, size_.x - Fixed{1}).raw),
            to_cells_(Clamp(point.y, {}, size_.y - Fixed{1}).raw)};
  }
  Vec2 CentreOf(Cell cell) const {
    return {cell_size_ * cell.x + cell_size_ / 2, cell_size_ * cell.y + cell_size_ / 2};
  }
  uint32_t IndexOf(Cell cell) const { return cell.y * columns_ + cell.x; }

  CellRect Clip(CellRect cells) const {
    return {{std::max(cells.first.x, 0), std::max(cells.first.y, 0)},
            {std::min(cells.last.x, columns_ - 1), std::min(cells.last.y, rows_ - 1)}};
  }
  CellRect CellsAround(Vec2 point, Fixed radius) const {
    return {CellAt(point - Vec2{radius, radius}), CellAt(point + Vec2{radius, radius})};
  }
  CellRect CellsOfGate(uint32_t gate) const { return gate_cells_[gate]; }

  // 0 for free ground, 1 for a wall or the outside, 2 + its row for a gate, or kStructureKind.
  uint8_t KindOf(Cell cell) const {
    return !Contains(cell) ? 1 : kinds_.empty() ? 0 : kinds_[IndexOf(cell)];
  }
  bool IsBlocked(Cell cell, uint8_t team = kAnyTeam) const {
    const uint8_t kind = KindOf(cell);
    if (kind <= 1) return kind == 1;
    if (kind != kStructureKind) return gate_open[kind - 2] == 0;
    const Footprint& footprint = footprints_[structure_at_[IndexOf(cell)]];
    return !footprint.open || (team != kAnyTeam && team != footprint.team);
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
  void PrefetchClearance(Vec2 point) const {
    if (!is_open()) Prefetch(clearance_[IndexOf(CellAt(point))]);
  }
  bool IsLedge(Cell a, Cell b) const { return Abs(HeightOf(a) - HeightOf(b)) > cell_size_; }

  // Whether a route may go from a free cell to the one beside it.
  bool CanCross(Cell from, Cell to, uint8_t team = kAnyTeam) const {
    return !IsBlocked(to, team) && !IsLedge(from, to);
  }

  Fixed GroundAt(Vec2 point) const { return is_level() ? 0_fx : Interpolate(point); }

  // Where a body ends up after a step of any length, sliding along what it meets.
  Vec2 Slide(Vec3 from, Vec2 step, Fixed radius) const {
    const Fixed half = HalfWidth(radius);
    return is_open() ? Confine(from.xy() + step, half) : SlideAmongWalls(from, step, half);
  }

  // Whether a straight walk meets no wall, shut gate or ledge.
  bool IsClear(Vec2 from, Vec2 to, uint8_t team = kAnyTeam) const {
    return is_open() || Trace(from, to, team);
  }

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

  // The rest is about structures, and is in terrain_structures.cc. Their footprints are a cache of
  // the Structures part, and are numbered as its rows are.

  // Makes room for structures, which on a large map is too slow to leave to the first of them.
  void AllowStructures();
  void ForbidStructures();
  bool allows_structures() const { return !structure_at_.empty(); }

  // Costs about 20 microseconds for one that appears, and 100 for one that goes.
  void SetFootprint(uint32_t row, const Footprint& footprint);
  void SetFootprints(std::span<const Footprint> footprints);

  std::optional<uint32_t> StructureAt(Cell cell) const {
    if (KindOf(cell) != kStructureKind) return std::nullopt;
    return structure_at_[IndexOf(cell)];
  }
  std::optional<uint32_t> EnemyStructureAt(Cell cell, uint32_t team) const {
    const std::optional<uint32_t> row = StructureAt(cell);
    return row && footprints_[*row].team != team ? row : std::nullopt;
  }
  const Footprint& FootprintOf(uint32_t row) const { return footprints_[row]; }

  // The same map with no structures. It is not for parallel systems.
  const Terrain& WithoutStructures() const;

  // A cache keeps the count of changes as of which it is right, and asks for those since. There is
  // no answer if it must start afresh.
  uint64_t change_count() const { return forgotten_changes_ + changes_.size(); }
  std::optional<std::span<const CellRect>> ChangesSince(uint64_t count) const {
    if (count < forgotten_changes_) return std::nullopt;
    return std::span(changes_).subspan(static_cast<size_t>(count - forgotten_changes_));
  }

 private:
  static constexpr int kBlockShift = 20;  // Blocks of 16 m.
  static constexpr Fixed kNearby = 32_fx;

  // Where structures may stand, clearance is counted only this far, so that a change is local.
  static constexpr int16_t kClearanceCap = 48;

  // Slide treats a body as narrower than a cell. WallCollision deals with wider ones.
  Fixed HalfWidth(Fixed radius) const { return Min(radius, widest_); }

  void MeasureClearance();
  Fixed Interpolate(Vec2 point) const;
  Vec2 SlideAmongWalls(Vec3 from, Vec2 step, Fixed half) const;
  Fixed SlideAlong(bool north, Fixed step, Fixed half, Fixed z, Vec2 at) const;
  Vec2 RoundCorner(Vec2 at, Fixed half) const;
  bool Trace(Vec2 from, Vec2 to, uint8_t team) const;
  bool IsNearStructure(Vec2 point) const {
    return nearby_[(point.y.raw >> kBlockShift) * blocks_across_ + (point.x.raw >> kBlockShift)] !=
           0;
  }

  void ClearFootprints();
  void Cover(uint32_t row);
  void Uncover(uint32_t row);
  void CountNearby(CellRect cells, int32_t more);
  void RelaxClearance(CellRect window);
  void NoteChange(CellRect cells);

  int32_t columns_, rows_;
  Fixed cell_size_;
  Divider to_cells_;
  Fixed widest_;
  Vec2 size_;
  std::span<const Fixed> heights_;
  std::span<const uint8_t> ground_;
  std::span<const TerrainType> types_;
  std::vector<uint8_t> kinds_;
  // Cells to the nearest wall, gate or ledge by king's moves, which lets most steps and lines skip
  // every test. Inside an obstacle it is zero or less: minus the cells to its edge.
  std::vector<int16_t> clearance_;
  std::vector<CellRect> gate_cells_;

  std::shared_ptr<Terrain> bare_;  // As it was before AllowStructures.
  std::vector<Footprint> footprints_;
  std::vector<uint16_t> structure_at_;  // By cell.
  std::vector<uint16_t> nearby_;        // By block: the structures within kNearby of it.
  int32_t blocks_across_ = 0;
  // Whether structures are the only obstacles. Then a short line from a point that is not
  // IsNearStructure needs no test.
  bool has_only_structures_ = false;
  std::vector<CellRect> changes_;
  uint64_t forgotten_changes_ = 0;
};

}  // namespace phalanx
