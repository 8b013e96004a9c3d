#pragma once

#include <algorithm>
#include <cstdint>

#include "math/divider.h"
#include "sim/nav/terrain.h"
#include "sim/structures/layout.h"
#include "sim/vision/viewsheds.h"
#include "state/column.h"

namespace phalanx {

struct Pack;

// What each team sees: a bit for each team and each square of the map. Squares are 4 m wide, or
// more if some unit sees further than 124 m. Vision draws it, and a stream keeps a copy.
class FogMap {
 public:
  Column<uint64_t> seen;  // Team by team, then row by row from the south. Empty without fog.

  FogMap() = default;
  explicit FogMap(const Pack& pack);

  Fixed square_size() const { return square_size_; }
  Cell squares() const { return squares_; }
  Cell SquareAt(Vec2 point) const {
    return {to_squares_(std::max(point.x.raw, 0)), to_squares_(std::max(point.y.raw, 0))};
  }

  bool Sees(uint32_t team, Cell square) const {
    const uint32_t bit = square.x + kReach;
    return seen.empty() || (seen[RowStart(team, square.y) + bit / 64] >> (bit % 64) & 1) != 0;
  }
  bool Sees(uint32_t team, Vec2 point) const { return seen.empty() || Sees(team, SquareAt(point)); }

  // Whether a team sees any square of a rectangle, or one beside it: a wall hides its own squares.
  bool SeesAnyOf(uint32_t team, const Bounds& bounds) const;

  // Whether it sees all the squares of a rectangle, but for those in which a structure of its own
  // stands.
  bool SeesAllOf(uint32_t team, const Terrain& terrain, const Bounds& bounds) const;

 protected:
  static constexpr int32_t kReach = Viewsheds::kReach;

  // Rows are padded at both ends, so that stamping a view needs no clipping sideways.
  size_t RowStart(uint32_t team, int32_t y) const {
    return (size_t{team} * squares_.y + y) * words_;
  }

  Fixed square_size_ = 4_fx;
  Cell squares_;
  int32_t words_ = 0;  // In a row.

 private:
  CellRect SquaresOf(const Bounds& bounds, int32_t margin) const;

  Divider to_squares_;
};

}  // namespace phalanx
