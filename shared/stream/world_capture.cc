#include "stream/world_capture.h"

#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/vision/vision.h"

namespace phalanx {

WorldCapture::WorldCapture(const State& state, std::span<const uint32_t> logged)
    : pack(state.pack()),
      sets(std::make_shared<AnimationSets>(pack)),
      gravity(state.rules().gravity),
      sources(state.setup()) {
  Retake(state, logged);
}

void WorldCapture::Retake(const State& state, std::span<const uint32_t> logged) {
  tick = state.clock().now;
  const auto& agents = state.Get<Agents>();
  id = agents.id;
  life = agents.life;
  unit = agents.unit;
  team = agents.team;
  squad = agents.squad;
  status = agents.status;
  const auto& bodies = state.Get<Bodies>();
  position = bodies.position;
  z = bodies.z;
  airborne = bodies.airborne;
  yaw = bodies.yaw;
  health = state.Get<Vitals>().health;
  montage = state.Get<Animations>().montage;
  const Locomotions& gaits = state.Get<Animations>().locomotion;
  idle_slot = gaits.idle_slot;
  move_slot = gaits.move_slot;
  idle_offset = gaits.idle_offset;
  move_time = gaits.move_time;
  const auto& inputs = state.Get<RenderInputs>();
  glow = inputs.glow;
  dissolve = inputs.dissolve;
  element = inputs.element;

  const Pool<Source>& running = state.Get<Sources>().pool;
  sources.pool.assign(running.begin(), running.end());
  clips.clear();
  for (const MatchedAgent& matched : state.Get<Matching>().pool)
    clips.push_back({matched.agent, matched.playing()});
  projectiles = state.Get<Projectiles>().in_flight;
  squads = ListSquads(state);
  if (!pack.structures.empty()) structures = state.Get<Structures>().all;
  fog = state.Get<Vision>().map();
  logged_columns.resize(logged.size());
  for (size_t i = 0; i < logged.size(); ++i) {
    const std::span<const uint8_t> bytes = state.columns()[logged[i]].bytes();
    logged_columns[i].assign(bytes.begin(), bytes.end());
  }
}

}  // namespace phalanx
