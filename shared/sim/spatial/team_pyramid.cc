#include "sim/spatial/team_pyramid.h"

namespace phalanx {

TeamPyramid::TeamPyramid(Vec2 map_size, uint32_t agents) {
  size_t most_occupied = 1;
  int32_t squares = 0;
  for (int shift = kLeafShift; levels_.empty() || levels_.back().columns * levels_.back().rows > 4;
       ++shift) {
    levels_.push_back(
        {squares, (map_size.x.raw >> shift | 1) + 1, (map_size.y.raw >> shift | 1) + 1});
    const int32_t count = levels_.back().columns * levels_.back().rows;
    squares += count;
    most_occupied += std::min<size_t>(count, agents);
  }
  teams_.resize(squares);
  occupied_.resize(most_occupied);
  level_ends_.resize(levels_.size());
}

void TeamPyramid::Fill(std::span<const Vec2> positions, std::span<const uint8_t> teams,
                       std::span<const uint32_t> cells) {
  for (size_t level = 0, i = 0; level < levels_.size(); ++level) {
    for (; i < level_ends_[level]; ++i)
      teams_[levels_[level].At(occupied_[i].x, occupied_[i].y)] = 0;
  }

  // Every square is written to the list, and kept only if it was empty, which needs no branch.
  size_t count = 0;
  const auto mark = [&count, this](const Level level, int32_t x, int32_t y, uint32_t bits) {
    uint16_t& square = teams_[level.At(x, y)];
    occupied_[count] = {static_cast<int16_t>(x), static_cast<int16_t>(y)};
    count += static_cast<size_t>(square == 0) & static_cast<size_t>(bits != 0);
    square |= static_cast<uint16_t>(bits);
  };
  const Level leaves = levels_[0];
  for (size_t row = 0; row < positions.size(); ++row) {
    mark(leaves, positions[row].x.raw >> kLeafShift, positions[row].y.raw >> kLeafShift,
         static_cast<uint32_t>(cells[row] != kLeftOut) << teams[row]);
  }
  level_ends_[0] = count;
  for (size_t level = 1, i = 0; level < levels_.size(); level_ends_[level++] = count) {
    for (; i < level_ends_[level - 1]; ++i) {
      const Square below = occupied_[i];
      mark(levels_[level], below.x / 2, below.y / 2,
           teams_[levels_[level - 1].At(below.x, below.y)]);
    }
  }
}

}  // namespace phalanx
