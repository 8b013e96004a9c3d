#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "math/vector.h"

namespace phalanx {

// Interest management: marks the 32 m squares that some client's camera covers or is near.
class InterestGrid {
 public:
  void Add(Vec2 centre, Fixed radius);
  bool Has(Vec2 point) const {
    return rows_[(point.y.raw >> kShift) % kSquares][(point.x.raw >> kShift) % kSquares];
  }

 private:
  static constexpr int kShift = 21;
  static constexpr uint32_t kSquares = 256;
  static constexpr Fixed kMargin = 48_fx;  // The widest region, so that none in view is cut.

  std::array<std::bitset<kSquares>, kSquares> rows_{};
};

}  // namespace phalanx
