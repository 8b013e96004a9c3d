// The part of SceneBuilder that gives single agents' clips and velocities.

#include <algorithm>

#include "scene/scene_builder.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/core/match_state.h"

namespace phalanx {
namespace {

AgentMotion MotionInRow(const State& state, uint32_t row, Fixed fraction) {
  return {PoseOf(state, row, fraction, Detail::kNear), state.Get<Bodies>().velocity[row]};
}

}  // namespace

std::optional<AgentMotion> SceneBuilder::MotionOf(const World& world, uint32_t id) const {
  const auto& agents = world.Get<Agents>();
  const uint32_t row = AgentId{id}.index();
  if (row >= agents.rows() || agents.id[row].raw != id || agents.life[row] == Life::kAbsent)
    return std::nullopt;
  return MotionInRow(world.state(), row, time_.fraction);
}

std::optional<AgentMotion> SceneBuilder::MotionOf(const Client& client, uint32_t id) const {
  const World* world = client.role().lockstep ? client.world() : nullptr;
  if (client.Hero()) {
    const uint32_t hero = world != nullptr ? world->Get<Match>().seats[*client.role().slot].hero.raw
                                           : client.hero_alias();
    if (id == hero) return MotionInRow(client.prediction()->state(), 0, client.HeroFraction());
  }
  if (world != nullptr) return MotionOf(*world, id);
  const auto agent = std::ranges::lower_bound(streamed_agents_, id, {}, &SeenAgent::alias);
  if (agent == streamed_agents_.end() || agent->alias != id ||
      agent->unit >= client.pack()->units.size())
    return std::nullopt;
  return AgentMotion{
      StreamedPose(client, *agent, streamed_gaits_[agent - streamed_agents_.begin()],
                   Detail::kNear),
      agent->step * Fixed::Ratio(client.pack()->rate().per_second, client.role().ticks_per_update)};
}

}  // namespace phalanx
