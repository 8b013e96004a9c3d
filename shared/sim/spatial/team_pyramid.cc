#include "sim/spatial/team_pyramid.h"

namespace phalanx {

TeamPyramid::TeamPyramid(Vec2 map_size) {
  int32_t squares = 0;
  for (int shift = kLeafShift; levels_.empty() || levels_.back().columns * levels_.back().rows > 4;
       ++shift) {
    levels_.push_back(
        {squares, (map_size.x.raw >> shift | 1) + 1, (map_size.y.raw >> shift | 1) + 1});
    squares += levels_.back().columns * levels_.back().rows;
  }
  teams_.resize(squares);
}

void TeamPyramid::Clear() { std::ranges::fill(teams_, 0); }

void TeamPyramid::Add(int32_t x, int32_t y, uint32_t team) {
  const auto bit = static_cast<uint16_t>(1U << team);
  for (const Level& level : levels_) {
    uint16_t& square = teams_[level.At(x, y)];
    if ((square & bit) != 0) return;
    square |= bit;
    x /= 2;
    y /= 2;
  }
}

void TeamPyramid::Remove(int32_t x, int32_t y, uint32_t team) {
  const auto bit = static_cast<uint16_t>(1U << team);
  for (const Level& level : levels_) {
    teams_[level.At(x, y)] &= static_cast<uint16_t>(~bit);
    const int siblings =
        teams_[level.At(x ^ 1, y)] | teams_[level.At(x, y ^ 1)] | teams_[level.At(x ^ 1, y ^ 1)];
    if ((siblings & bit) != 0) return;
    x /= 2;
    y /= 2;
  }
}

}  // namespace phalanx
