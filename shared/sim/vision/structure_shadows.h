#pragma once

#include <cstdint>
#include <vector>

#include "sim/nav/terrain.h"
#include "sim/vision/viewsheds.h"

namespace phalanx {

// A cache of what structures hide from each fog square, by precomputed shadow masks. A square that
// a structure touches is as tall as that structure, and hides the squares behind it from any lower
// eye. A view is then a few dozen masks, so a structure that comes or goes costs no new rays.
class StructureShadows {
 public:
  using View = Viewsheds::View;

  StructureShadows() = default;

  // `sight` is the longest of anything, in squares.
  StructureShadows(Cell squares, Fixed square_size, int32_t sight)
      : squares_(squares), square_size_(square_size), sight_(sight) {}

  // Call it at the start of each redraw.
  void Follow(const Terrain& terrain);

  bool HoldsStructure(Cell square) const { return tops_[IndexOf(square)] != 0_fx; }

  // The square from which an agent looks. One who shares a square with a wall looks from the next
  // one on its own side.
  Cell ViewpointOf(const Terrain& terrain, Vec2 at, Cell square) const;

  // What is not hidden from an agent in a square, or null if nothing is. The result lasts until the
  // next call.
  const View* From(const Terrain& terrain, Cell square);

  // The same for an eye at any height above the map's zero, with no cache.
  View FromHeight(Cell square, Fixed eye) const;

 private:
  size_t IndexOf(Cell square) const {
    return static_cast<size_t>(square.y) * squares_.x + square.x;
  }
  CellRect SquaresNear(Cell square, int32_t reach) const;
  Vec2 MiddleOf(Cell square) const;
  void MakeMasks();
  void Measure(const Terrain& terrain, CellRect cells, bool forgets_views);

  Cell squares_;
  Fixed square_size_;
  int32_t sight_ = 0;
  uint64_t change_count_ = 0;
  std::vector<View> masks_;  // By an opaque square's offset from the eye: what it leaves in view.
  std::vector<Fixed> tops_;  // By square; zero where there is no structure.
  std::vector<uint64_t>
      held_;  // A bit for each of those that is not zero, padded as Vision's rows are.
  int32_t words_ = 0;
  std::vector<bool> hides_nothing_;  // By square: whether that is known. It then needs no view.
  SquareCache<View> views_;
};

}  // namespace phalanx
