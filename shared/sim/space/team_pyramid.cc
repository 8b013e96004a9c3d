#include "sim/space/team_pyramid.h"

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

void TeamPyramid::Clear() {
  for (const int32_t square : occupied_) teams_[square] = 0;
  occupied_.clear();
}

void TeamPyramid::Mark(int32_t x, int32_t y, uint32_t team) {
  for (const Level& level : levels_) {
    uint16_t& teams = teams_[level.At(x, y)];
    if ((teams >> team & 1) != 0) return;
    if (teams == 0) occupied_.push_back(level.At(x, y));
    teams |= static_cast<uint16_t>(1 << team);
    x /= 2;
    y /= 2;
  }
}

}  // namespace phalanx
