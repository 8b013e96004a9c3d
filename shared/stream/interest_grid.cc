#include "stream/interest_grid.h"

#include <algorithm>

namespace phalanx {

void InterestGrid::Add(Vec2 centre, Fixed radius) {
  const auto square = [](Fixed at, int64_t offset) {
    return std::clamp<int64_t>((at.raw + offset) >> kShift, 0, kSquares - 1);
  };
  const int64_t reach = int64_t{radius.raw} + kMargin.raw;
  const int64_t west = square(centre.x, -reach);
  const int64_t width = square(centre.x, reach) - west + 1;
  const auto run = ~std::bitset<kSquares>() >> (kSquares - width) << west;
  for (int64_t y = square(centre.y, -reach); y <= square(centre.y, reach); ++y) rows_[y] |= run;
}

}  // namespace phalanx
