#include "tests/sim/crowd/parade_ground.h"

#include "sim/agents/squads.h"
#include "sim/nav/terrain.h"

namespace phalanx {

std::string MoveTo(double x, double y) {
  return "order = 'move'\ntarget = [" + std::to_string(x) + ", " + std::to_string(y) + "]\n";
}

Files MapWith(int width, int height, const std::vector<Patch>& patches) {
  std::vector<std::string> rows(height, std::string(width, '.'));
  for (const Patch& patch : patches) {
    for (int y = patch.south; y < patch.north; ++y)
      std::fill_n(&rows[height - 1 - y][patch.west], patch.east - patch.west, patch.letter);
  }
  return {{"gap.map", GridOf(rows)}};
}

Files WallWithGap(int width, int height, int gap) {
  const int west = width / 2 - 1;
  return MapWith(
      width, height,
      {{west, 0, west + 2, height}, {west, (height - gap) / 2, west + 2, (height + gap) / 2, '.'}});
}

uint32_t CountEastOf(const Battle& battle, double x) {
  return CountOf(battle, [&](uint32_t row) { return Real(battle.At(row).x) > x; });
}

uint32_t InWalls(const Battle& battle) {
  const Terrain& terrain = battle.Get<Terrain>();
  return CountOf(
      battle, [&](uint32_t row) { return terrain.IsBlocked(terrain.CellAt(battle.At(row).xy())); });
}

bool AllArrived(const Battle& battle) {
  return std::ranges::all_of(battle.Get<Squads>().squads,
                             [](const Squad& squad) { return squad.stage == Stage::kArrived; });
}

uint32_t NeighbourOf(const Battle& battle, uint32_t row) {
  const Column<Vec2>& at = battle.Get<Bodies>().position;
  uint32_t nearest = row == 0 ? 1 : 0;
  for (uint32_t other = 0; other < at.rows(); ++other) {
    if (other != row && LengthSquared(at[other] - at[row]) < LengthSquared(at[nearest] - at[row]))
      nearest = other;
  }
  return nearest;
}

std::pair<double, double> Extent(const Battle& battle, uint32_t rows) {
  const auto at = std::span(battle.Get<Bodies>().position).first(std::min(rows, battle.rows()));
  const auto [west, east] = std::ranges::minmax(at, {}, &Vec2::x);
  const auto [south, north] = std::ranges::minmax(at, {}, &Vec2::y);
  return {Real(north.y - south.y), Real(east.x - west.x)};
}

}  // namespace phalanx
