// Single agents: their clips for an engine's own meshes, and picking.

#include <bit>
#include <cmath>

#include "c_api/handle.h"
#include "scene/picking.h"

namespace phalanx::c_api {
namespace {

constexpr float kFarthestPoint = 1e6F;

std::optional<phalanx_agent> DescribeAgent(const Handle& handle, const AgentInstance& instance,
                                           uint32_t level) {
  if ((instance.flags & AgentInstance::kActor) != 0) return std::nullopt;
  const std::optional<AgentMotion> motion = handle.feed->MotionOf(handle.builder, instance.id);
  if (!motion) return std::nullopt;
  phalanx_agent agent{.size = sizeof agent,
                      .level = level,
                      .instance = std::bit_cast<phalanx_instance>(instance),
                      .velocity = {ToFloat(motion->velocity.x), ToFloat(motion->velocity.y)}};
  std::ranges::copy(BlendShares(motion->pose.weights), agent.weights);
  for (size_t i = 0; i < motion->pose.slots.size(); ++i) {
    const PoseSlot& slot = motion->pose.slots[i];
    agent.clips[i] = slot.clip ? slot.clip.index : PHALANX_NONE;
    if (!slot.clip) continue;
    const Clip& clip = handle.pack().clips[slot.clip];
    agent.times[i] = std::clamp(ToFloat(slot.frame) / static_cast<float>(clip.frame_rate), 0.F,
                                ToFloat(clip.seconds));
  }
  return agent;
}

// The agents at a level of detail or nearer, among those that `is_wanted` picks.
std::vector<phalanx_agent> DescribeAgents(const Handle& handle, uint32_t least_level,
                                          const auto& is_wanted) {
  std::vector<phalanx_agent> agents;
  for (const SceneFigure& figure : handle.scene().figures) {
    for (uint32_t level = least_level; level < kDrawLevels; ++level) {
      for (const AgentInstance& instance : figure.instances[level]) {
        if (!is_wanted(instance)) continue;
        if (const auto agent = DescribeAgent(handle, instance, level)) agents.push_back(*agent);
      }
    }
  }
  return agents;
}

void RequireCoordinates(std::initializer_list<float> values) {
  Require(
      std::ranges::all_of(values, [](float value) { return std::abs(value) <= kFarthestPoint; }),
      PHALANX_ERROR_ARGUMENT, "a coordinate must be a number within 1,000,000 of zero");
}

SceneRay RayOf(const float* origin, const float* direction) {
  NonNull(origin, "the origin");
  NonNull(direction, "the direction");
  RequireCoordinates({origin[0], origin[1], origin[2], direction[0], direction[1], direction[2]});
  const float length = std::hypot(direction[0], direction[1], direction[2]);
  Require(std::isnormal(length), PHALANX_ERROR_ARGUMENT, "the direction is zero");
  return {{origin[0], origin[1], origin[2]},
          {direction[0] / length, direction[1] / length, direction[2] / length}};
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_get_agents(phalanx_client* client, uint32_t level, phalanx_list* agents) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_agent> answer(agents);
    Require(level <= PHALANX_NEAR, PHALANX_ERROR_ARGUMENT, "there is no such level");
    answer.Write(DescribeAgents(handle, level, [](const AgentInstance&) { return true; }));
  });
}

phalanx_status phalanx_get_agent(phalanx_client* client, uint32_t id, phalanx_agent* agent) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(agent, "the agent");
    const auto found = DescribeAgents(handle, PHALANX_SPRITE,
                                      [id](const AgentInstance& one) { return one.id == id; });
    Require(!found.empty(), PHALANX_ERROR_ABSENT, "the last draw had no such agent");
    answer.Write(found[0]);
  });
}

phalanx_status phalanx_get_height(phalanx_client* client, float x, float y, float* height) {
  return WithClient(client, [&](Handle& handle) {
    NonNull(height, "the place for the height");
    RequireCoordinates({x, y});
    *height = HeightUnder(handle.pack_data().columns->Get<Terrain>(), x, y);
  });
}

phalanx_status phalanx_pick_ray(phalanx_client* client, const float* origin, const float* direction,
                                phalanx_pick* pick) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(pick, "the pick");
    const SceneRay ray = RayOf(origin, direction);
    const Scene& scene = handle.scene();
    const GroundHit ground = MarchToGround(*scene.terrain, ray);
    const AgentInstance* agent =
        PickAgent(scene, ray, ground.is_hit ? ground.distance : kFarthestPoint);
    phalanx_pick out{.hits_ground = ground.is_hit,
                     .instance = std::bit_cast<phalanx_instance>(
                         agent != nullptr ? *agent : AgentInstance{.id = PHALANX_NONE})};
    if (ground.is_hit) std::ranges::copy(ground.point, out.ground);
    answer.Write(out);
  });
}

phalanx_status phalanx_pick_box(phalanx_client* client, float x0, float y0, float x1, float y1,
                                phalanx_list* instances) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_instance> answer(instances);
    RequireCoordinates({x0, y0, x1, y1});
    const Scene& scene = handle.scene();
    Require(handle.lens.view_projection != SceneCamera{}.view_projection, PHALANX_ERROR_WRONG_ORDER,
            "the last draw's lens had no `view_projection`");
    const std::vector<AgentInstance> inside =
        AgentsInBox(scene, handle.lens.view_projection, {x0, y0}, {x1, y1});
    answer.Write({reinterpret_cast<const phalanx_instance*>(inside.data()), inside.size()});
  });
}
