#include "inspect/engagement.h"

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {

Fixed EngagedShare(const State& state) {
  const Pack& pack = state.pack();
  const SpatialIndex& index = state.Get<SpatialIndex>();
  int64_t engaged = 0;
  for (const Neighbour& agent : index.sorted()) {
    const Unit& unit = pack.units[agent.unit];
    if (!unit.skills[0]) continue;
    const Fixed reach = pack.skills[unit.skills[0]].range + unit.radius;
    const auto in_reach = [&](const Neighbour& other) {
      return Within(other.position - agent.position, reach + pack.units[other.unit].radius);
    };
    if (index.Nearest(agent.position, reach + index.largest_radius(), EnemiesOf(agent.team),
                      in_reach) != nullptr) {
      ++engaged;
    }
  }
  return Fixed::Ratio(engaged, std::max<int64_t>(1, std::ssize(index.sorted())));
}

}  // namespace phalanx
