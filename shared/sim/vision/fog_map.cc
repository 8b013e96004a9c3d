#include "sim/vision/fog_map.h"

#include "sim/content/pack.h"

namespace phalanx {

FogMap::FogMap(const Pack& pack) {
  for (const Unit& unit : pack.units)
    square_size_ = Max(square_size_, unit.sight / kReach + Fixed{1});
  to_squares_ = Divider(square_size_.raw);
  squares_ = SquareAt(pack.map[0].size() - Vec2{{1}, {1}}) + Cell{1, 1};
  words_ = squares_.x / 64 + 2;
  if (pack.settings[0].fog) seen.resize(RowStart(pack.teams.rows(), 0));
}

CellRect FogMap::SquaresOf(const Bounds& bounds, int32_t margin) const {
  const auto [first, last] =
      CellRect{SquareAt(bounds.low), SquareAt(bounds.high - Vec2{{1}, {1}})}.Grown(margin);
  return {{std::max(first.x, 0), std::max(first.y, 0)},
          {std::min(last.x, squares_.x - 1), std::min(last.y, squares_.y - 1)}};
}

bool FogMap::SeesAnyOf(uint32_t team, const Bounds& bounds) const {
  bool sees = seen.empty();
  if (!sees) SquaresOf(bounds, 1).ForEach([&](Cell square) { sees = sees || Sees(team, square); });
  return sees;
}

bool FogMap::SeesAllOf(uint32_t team, const Terrain& terrain, const Bounds& bounds) const {
  if (seen.empty()) return true;
  bool sees = SeesAnyOf(team, bounds);
  SquaresOf(bounds, 0).ForEach([&](Cell square) {
    if (!sees || Sees(team, square)) return;
    const Vec2 middle{square_size_ * square.x + square_size_ / 2,
                      square_size_ * square.y + square_size_ / 2};
    sees = false;
    terrain.CellsAround(middle, square_size_ / 2 - Fixed{2}).ForEach([&](Cell cell) {
      const std::optional<uint32_t> row = terrain.StructureAt(cell);
      sees = sees || (row && terrain.FootprintOf(*row).team == team);
    });
  });
  return sees;
}

}  // namespace phalanx
