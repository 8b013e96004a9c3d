#pragma once

#include <array>
#include <cstdint>

#include "sim/nav/terrain.h"

namespace phalanx::legacy {

// Routes are worked out on square tiles of the map, one at a time.
constexpr int32_t kTileSide = 32;
constexpr int32_t kTileCells = kTileSide * kTileSide;

constexpr int32_t PlaceInTile(Cell cell) {
  return cell.y % kTileSide * kTileSide + cell.x % kTileSide;
}

// The first four lead to earlier cells and the last four to later ones.
constexpr std::array<Cell, 8> kSteps = {
    {{-1, 0}, {0, -1}, {-1, -1}, {1, -1}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}}};
constexpr uint32_t kStraightCost = 10;
constexpr uint32_t kDiagonalCost = 14;

constexpr int32_t StrideOf(int step) { return kSteps[step].y * kTileSide + kSteps[step].x; }
constexpr uint32_t CostOf(int step) { return step % 4 < 2 ? kStraightCost : kDiagonalCost; }

// For each cell, a bit for each step that stays in the tile and cuts no corner.
using TileLinks = std::array<uint8_t, kTileCells>;

TileLinks LinkTile(const Terrain& terrain, Cell corner);

// The cost from each cell of a tile to the best of some exits.
class TileCosts {
 public:
  static constexpr uint32_t kUnreachable = UINT32_MAX;

  TileCosts() { values_.fill(uint64_t{kUnreachable} << 8); }

  void AddExit(int32_t place, uint32_t cost, uint8_t label);
  void Spread(const TileLinks& links);

  uint32_t cost(int32_t place) const { return static_cast<uint32_t>(values_[place] >> 8); }
  uint8_t exit(int32_t place) const { return static_cast<uint8_t>(values_[place]); }

  // The step that leads on from a cell; 8 at an exit or where nothing does.
  uint8_t StepFrom(const TileLinks& links, int32_t place) const;

 private:
  template <int kFirstStep>
  bool Relax(const TileLinks& links, int32_t place);

  // The cost above the exit's label, so that one comparison also settles ties.
  std::array<uint64_t, kTileCells> values_;
};

}  // namespace phalanx::legacy
