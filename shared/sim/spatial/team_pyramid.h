#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "math/vector.h"

namespace phalanx {

// A complete quadtree of team bitmasks: which teams stand in each 4 m square of the map, each 8 m
// square and so on up to the whole. It changes only when a team enters or leaves a square, so empty
// ground and agents who stand still cost nothing.
class TeamPyramid {
 public:
  static constexpr int kLeafShift = 18;

  explicit TeamPyramid(Vec2 map_size);

  void Clear();

  // Each is about the 4 m square at (x, y).
  bool Holds(int32_t x, int32_t y, uint32_t team) const {
    return (teams_[levels_[0].At(x, y)] >> team & 1) != 0;
  }
  void Add(int32_t x, int32_t y, uint32_t team);
  void Remove(int32_t x, int32_t y, uint32_t team);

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
  struct Level {
    int32_t first, columns, rows;  // Both even.
    int32_t At(int32_t x, int32_t y) const { return first + y * columns + x; }
  };

  struct Search {
    Vec2 from;
    uint32_t teams;
    const int64_t& least;
  };

  // Searches the two by two squares whose south-west one is (x, y).
  void Visit(const Search& search, int level, int32_t x, int32_t y, const auto& visit) const {
    const int shift = kLeafShift + level;
    const auto gap = [shift](Fixed at, int32_t square) {
      const int32_t past = at.raw - (square << shift);
      const int64_t outside = std::max({-past, past - (1 << shift), 0});
      return outside * outside;
    };
    const int32_t east = (search.from.x.raw >> shift) > x ? 1 : 0;
    const int32_t north = (search.from.y.raw >> shift) > y ? 1 : 0;
    const std::array columns = {x + east, x + 1 - east};
    const std::array rows = {y + north, y + 1 - north};
    const std::array gaps_x = {gap(search.from.x, columns[0]), gap(search.from.x, columns[1])};
    const std::array gaps_y = {gap(search.from.y, rows[0]), gap(search.from.y, rows[1])};
    // The four tests make one mask, as each would be a coin toss for the branch predictor.
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < 4; ++i) {
      const uint32_t held = teams_[levels_[level].At(columns[i & 1], rows[i >> 1])] & search.teams;
      wanted |= (static_cast<uint32_t>(held != 0) &
                 static_cast<uint32_t>(gaps_x[i & 1] + gaps_y[i >> 1] < search.least))
                << i;
    }
    for (; wanted != 0; wanted &= wanted - 1) {
      const auto i = static_cast<uint32_t>(std::countr_zero(wanted));
      if (gaps_x[i & 1] + gaps_y[i >> 1] >= search.least) continue;
      if (level == 0) {
        visit(columns[i & 1], rows[i >> 1]);
      } else {
        Visit(search, level - 1, 2 * columns[i & 1], 2 * rows[i >> 1], visit);
      }
    }
  }

  std::vector<Level> levels_;
  std::vector<uint16_t> teams_;
};

}  // namespace phalanx
