#pragma once

#include <string>
#include <utility>
#include <vector>

#include "tests/sim/battle.h"

// Maps and measures for the tests of movement.

namespace phalanx {

inline constexpr const char* kOpen = "[map]\nsize = [300, 200]\n";
inline constexpr const char* kOnMap = "last_team_wins = false\n[map]\nfile = 'gap.map'\n";

// An army's keys for a first order to move.
std::string MoveTo(double x, double y);

// Cells from the south-west corner up to, and not including, the north-east one.
struct Patch {
  int west, south, east, north;
  char letter = '@';
};
// The file gap.map: open cells with patches on them, the later over the earlier.
Files MapWith(int width, int height, const std::vector<Patch>& patches);
// The same with a wall 2 m thick down the middle, and a gap in the middle of that.
Files WallWithGap(int width, int height, int gap);

// Gives each cell the height that `height_at` returns for its column and row.
void RaiseGround(Pack& pack, const auto& height_at) {
  const MapGrid& map = pack.map[0];
  for (uint32_t row = 0; row < map.rows; ++row) {
    for (uint32_t column = 0; column < map.columns; ++column)
      pack.heights.push_back(Metres(height_at(column, row)));
  }
}

// Of the living.
uint32_t CountOf(const Battle& battle, const auto& test) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < battle.rows(); ++row)
    count += battle.IsAlive(row) && test(row) ? 1 : 0;
  return count;
}
uint32_t CountEastOf(const Battle& battle, double x);
uint32_t InWalls(const Battle& battle);
bool AllArrived(const Battle& battle);

// The row of whoever stands nearest to an agent.
uint32_t NeighbourOf(const Battle& battle, uint32_t row);

// How far the first `rows` agents, or all, stretch from south to north, and from west to east.
std::pair<double, double> Extent(const Battle& battle, uint32_t rows = UINT32_MAX);

}  // namespace phalanx
