#pragma once

#include <span>
#include <vector>

#include "sim/agents/squads.h"
#include "sim/nav/terrain.h"

namespace phalanx {

// A formation as points of a square lattice. A point's y counts ranks back from the front, and its
// x counts files from the left.
class FormationShape {
 public:
  // Lays out the squad's living members.
  void Draw(const Squad& squad, Fixed radius);

  std::span<const Cell> points() const { return points_; }
  Fixed spacing() const { return spacing_; }
  int32_t files() const { return files_; }
  int32_t ranks() const { return ranks_; }
  Fixed half_width() const { return Min(Scale(spacing_, std::min(files_, 1000) - 1, 2), 500_fx); }

  // Metres ahead and to the right of the formation's middle, for any point of the lattice.
  Vec2 OffsetOf(Cell point) const;
  // The lattice point nearest to such an offset.
  Cell PointAt(Vec2 offset) const;

 private:
  std::vector<Cell> points_;
  Fixed spacing_ = 1_fx;
  int32_t files_ = 1;
  int32_t ranks_ = 1;
  std::array<int64_t, 2> middle_{};  // Raw metres behind and to the right of the first point.
};

// Pairs each of some points with one of as many places so that no two have to cross, by cutting
// both sets in two at the same rank, again and again, as a k-d tree does. Shifting either set
// changes nothing. The object holds only scratch memory.
class PlaceMatcher {
 public:
  // For each point, the index of its place. The result lasts until the next call.
  std::span<const uint16_t> Match(std::span<const Vec2> points, std::span<const Vec2> places);

 private:
  void Divide(size_t first, size_t last, int sorted_axis);

  std::span<const Vec2> points_, places_;
  std::vector<uint64_t> point_keys_, place_keys_;
  std::vector<uint16_t> matches_;
};

}  // namespace phalanx
