#include "sim/crowd/ground_speed.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/selection.h"
#include "sim/core/system.h"
#include "sim/nav/walk_grid.h"

namespace phalanx {
namespace {

// The rise for each metre along a unit vector, from the cells on either side. A ledge counts as
// level.
Fixed GradientAlong(const Terrain& terrain, Cell cell, Vec2 way) {
  const auto rise_to = [&](Cell step) {
    const Cell next = cell + step;
    return terrain.Contains(next) && !terrain.IsLedge(cell, next)
               ? terrain.HeightOf(next) - terrain.HeightOf(cell)
               : 0_fx;
  };
  const Vec2 rise{rise_to({1, 0}) - rise_to({-1, 0}), rise_to({0, 1}) - rise_to({0, -1})};
  return Dot(rise, way) / (terrain.cell_size() * 2);
}

void MeasureGroundSpeeds(const Pack& pack, const Terrain& terrain, AgentRange range,
                         const Agents& agents, const Bodies& bodies, const Intents& intents,
                         GroundSpeeds& speeds) {
  if (terrain.is_level() && !terrain.is_painted()) return;
  std::fill_n(&speeds.percent[range.first], range.last - range.first, 0);
  const Selection moving(
      range, [&](size_t row) { return intents.velocity[row].x.raw | intents.velocity[row].y.raw; });
  for (const uint32_t row : moving) {
    if (!agents.IsAlive(row)) continue;
    const Cell cell = terrain.CellAt(bodies.position[row]);
    Fixed factor =
        terrain.TypeOf(cell).speed[static_cast<size_t>(pack.units[agents.unit[row]].movement)];
    if (!terrain.is_level()) {
      const Fixed gradient = GradientAlong(terrain, cell, Split(intents.velocity[row]).direction);
      if (gradient > 0_fx) factor = factor / (1_fx + gradient * kClimbFactor);
    }
    speeds.percent[row] = static_cast<int8_t>((factor * 100 + 0.5_fx).Whole() - 100);
  }
}

}  // namespace

const SystemFunction kMeasureGroundSpeeds = SystemFunction::Of<&MeasureGroundSpeeds>();

}  // namespace phalanx
