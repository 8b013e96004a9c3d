#include "sim/nav/wall_collision.h"

#include "sim/nav/walk_grid.h"

namespace phalanx {
namespace {

// The push that takes a circle out of the blocked cell that it is deepest in.
Vec2 DeepestPush(const Terrain& terrain, Vec2 at, Fixed radius) {
  const Cell first = terrain.CellAt(at - Vec2{radius, radius});
  const Cell last = terrain.CellAt(at + Vec2{radius, radius});
  const Fixed size = terrain.cell_size();
  Vec2 nearest{radius, {}};
  for (int32_t y = first.y; y <= last.y; ++y) {
    for (int32_t x = first.x; x <= last.x; ++x) {
      if (!terrain.IsBlocked({x, y})) continue;
      const Vec2 away =
          at - Vec2{Clamp(at.x, size * x, size * (x + 1)), Clamp(at.y, size * y, size * (y + 1))};
      if (LengthSquared(away) < LengthSquared(nearest)) nearest = away;
    }
  }
  if (LengthSquared(nearest) >= Square(radius)) return {};
  const Ray away = Split(nearest);
  return away.direction * (radius - away.length);
}

// A step that would wedge the body between two walls is not taken.
Vec2 KeepWideBodyOut(const Terrain& terrain, Vec2 from, Vec2 to, Fixed radius) {
  for (int pass = 0; pass < 2; ++pass) to = terrain.Confine(to + DeepestPush(terrain, to, radius));
  const Fixed depth = Length(DeepestPush(terrain, to, radius));
  const bool wedged = depth > 0.02_fx && depth > Length(DeepestPush(terrain, from, radius));
  return wedged || terrain.IsBlocked(terrain.CellAt(to)) || !terrain.IsClear(from, to) ? from : to;
}

}  // namespace

Vec2 SolidWalls::Slide(const Terrain& terrain, const Unit& unit, Vec3 from, Vec2 step,
                       bool may_fall) const {
  const Vec2 start = from.xy();
  Vec2 end = terrain.Slide(from, step, unit.radius);
  const WalkGrid grid(terrain, unit);
  const int32_t clearance = terrain.ClearanceOf(terrain.CellAt(end));
  if (clearance > grid.span() + 1 && Within(step, terrain.cell_size())) return end;

  if (!terrain.is_level() && !terrain.IsClear(start, end)) {
    if (may_fall) return end;
    // It slides along the brink, by the axis on which it was going faster if both are open.
    const Vec2 east{end.x, start.y};
    const Vec2 north{start.x, end.y};
    const bool east_first = Abs(step.x) > Abs(step.y);
    end = start;
    for (const Vec2 along : {east_first ? north : east, east_first ? east : north}) {
      if (terrain.IsClear(start, along)) end = along;
    }
  }
  if (grid.span() == 1) return end;

  // In pieces shorter than the body, so that it cannot jump through a slit.
  Vec2 at = start;
  const int32_t pieces = Length(end - start).raw * 2 / grid.half_width().raw + 1;
  for (int32_t piece = 0; piece < pieces; ++piece)
    at = KeepWideBodyOut(terrain, at, at + (end - start) / pieces, grid.half_width());
  return at;
}

}  // namespace phalanx
