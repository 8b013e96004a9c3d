#include "inspect/engagement.h"

#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

constexpr Fixed kSlowestWalk = 0.2_fx;  // m/s

Fixed ShareOfLiving(const Agents& agents, const auto& counts) {
  int64_t living = 0;
  int64_t counted = 0;
  for (uint32_t row = 0; row < agents.rows(); ++row) {
    if (!agents.IsAlive(row)) continue;
    ++living;
    counted += counts(row) ? 1 : 0;
  }
  return Fixed::Ratio(counted, std::max<int64_t>(1, living));
}

}  // namespace

Fixed MovingShare(const State& state) {
  const Bodies& bodies = state.Get<Bodies>();
  return ShareOfLiving(state.Get<Agents>(),
                       [&](uint32_t row) { return !Within(bodies.velocity[row], kSlowestWalk); });
}

Fixed HandToHandShare(const State& state) {
  const Intents& intents = state.Get<Intents>();
  return ShareOfLiving(state.Get<Agents>(),
                       [&](uint32_t row) { return intents.stance[row] == Stance::kFighting; });
}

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
