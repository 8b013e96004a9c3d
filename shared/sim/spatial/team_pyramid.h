#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vector.h"

namespace phalanx {

// A complete quadtree of team bitmasks: which teams stand in each 4 m square of the map, each 8 m
// square and so on up to the whole. It is filled and cleared through a list of occupied squares, so
// empty ground costs nothing.
class TeamPyramid {
 public:
  static constexpr uint32_t kLeftOut = UINT32_MAX;

  TeamPyramid(Vec2 map_size, uint32_t agents);

  // Starts afresh with the agents whose cell is not kLeftOut.
  void Fill(std::span<const Vec2> positions, std::span<const uint8_t> teams,
            std::span<const uint32_t> cells);

  // Calls `visit(x, y)` on the 4 m squares that hold one of `teams`, near ones first, skipping
  // those whose squared distance is not under `least`. `visit` may lower `least`.
  void Descend(Vec2 from, Fixed radius, uint32_t teams, const int64_t& least,
               const auto& visit) const {
    // Start from the two by two squares that are just large enough to cover the circle.
    int level = 0;
    while (level + 1 < std::ssize(levels_) &&
           (int64_t{1} << (kLeafShift + level)) < 2 * radius.raw) {
      ++level;
    }
    const int shift = kLeafShift + level;
    const Level& top = levels_[level];
    const Search search{from, teams, least};
    Visit(search, level, std::clamp((from.x - radius).raw >> shift, 0, top.columns - 2),
          std::clamp((from.y - radius).raw >> shift, 0, top.rows - 2), visit);
  }

 private:
  static constexpr int kLeafShift = 18;

  struct Level {
    int32_t first, columns, rows;  // Both even.
    int32_t At(int32_t x, int32_t y) const { return first + y * columns + x; }
  };

  struct Square {
    int16_t x, y;
  };

  struct Search {
    Vec2 from;
    uint32_t teams;
    const int64_t& least;
  };

  // Searches the two by two squares whose south-west one is (x, y).
  void Visit(const Search& search, int level, int32_t x, int32_t y, const auto& visit) const {
    const int shift = kLeafShift + level;
    const auto gap = [shift](Fixed at, int64_t square) {
      const int64_t outside =
          std::max<int64_t>({(square << shift) - at.raw, at.raw - ((square + 1) << shift), 0});
      return outside * outside;
    };
    const int32_t east = (search.from.x.raw >> shift) > x ? 1 : 0;
    const int32_t north = (search.from.y.raw >> shift) > y ? 1 : 0;
    for (int32_t i = 0; i < 4; ++i) {
      const int32_t column = x + (east ^ (i & 1));
      const int32_t row = y + (north ^ (i >> 1));
      if ((teams_[levels_[level].At(column, row)] & search.teams) == 0 ||
          gap(search.from.x, column) + gap(search.from.y, row) >= search.least) {
        continue;
      }
      if (level == 0) {
        visit(column, row);
      } else {
        Visit(search, level - 1, 2 * column, 2 * row, visit);
      }
    }
  }

  std::vector<Level> levels_;
  std::vector<uint16_t> teams_;
  std::vector<Square> occupied_;  // Level by level.
  std::vector<size_t> level_ends_;
};

}  // namespace phalanx
