// The part of SceneBuilder that reads a whole world.

#include <utility>

#include "scene/instance_sorter.h"
#include "scene/scene_builder.h"
#include "sim/agents.h"
#include "sim/anim/render_inputs.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/vision.h"
#include "sim/matching/matching.h"
#include "sim/motion/bodies.h"
#include "sim/motion/source_pool.h"

namespace phalanx {
namespace {

// A longer way in one tick is a teleport, or a new agent in the row.
constexpr Fixed kLongestStep = 4_fx;

}  // namespace

// A world holds only its newest tick, so bodies are drawn on the way to it from the one before.
void SceneBuilder::Remember(const World& world) {
  if (world.tick() == after_.tick) return;
  const bool follows = after_.tick != Tick::Never() && world.tick() == after_.tick + 1;
  std::swap(before_, after_);
  const auto& bodies = world.Get<Bodies>();
  after_.tick = world.tick();
  after_.position = bodies.position;
  after_.z = bodies.z;
  after_.yaw = bodies.yaw;
  if (!follows) before_ = after_;
}

void SceneBuilder::AddWorld(const World& world, Fixed fraction, std::optional<uint8_t> team,
                            AgentId left_out, InstanceSorter& sorter) {
  Remember(world);
  const State& state = world.state();
  const auto& agents = state.Get<Agents>();
  const auto& animations = state.Get<Animations>();
  const auto& inputs = state.Get<RenderInputs>();
  const auto& vision = state.Get<Vision>();
  const Locomotions& gaits = animations.locomotion;
  const Tick tick = world.tick();
  const float share = ToFloat(fraction);

  for (uint32_t row = 0, rows = agents.rows(); row < rows; ++row) {
    const Life life = agents.life[row];
    if (life == Life::kAbsent || agents.id[row] == left_out) continue;
    const Vec2 to = after_.position[row];
    const uint8_t side = agents.team[row];
    if (team && side != *team && !vision.Sees(*team, to)) continue;

    const Vec2 step = to - before_.position[row];
    const float back = Abs(step.x) + Abs(step.y) > kLongestStep ? 0 : 1 - share;
    const Float3 at = {ToFloat(to.x) - ToFloat(step.x) * back,
                       ToFloat(to.y) - ToFloat(step.y) * back,
                       ToFloat(after_.z[row]) - ToFloat(after_.z[row] - before_.z[row]) * back};
    if (life == Life::kAlive) sorter.CountLiving(row, at, side);
    if (!sorter.IsInView(at)) continue;

    const DrawLevel level = sorter.LevelAt(at);
    AgentInstance& instance = sorter.Add(agents.unit[row].index, level);
    instance.position = at;
    instance.id = agents.id[row].raw;
    instance.squad = agents.squad[row].index;
    if (level != DrawLevel::kSprite ||
        (agents.status[row] & (status::kHero | status::kBuffed)) != 0) {
      ReadLooks(state, row, instance);
    } else {
      // Most of an army comes this way, and at this size only these can be seen.
      instance.team = side;
      instance.glow = inputs.glow[row];
      instance.dissolve = inputs.dissolve[row];
      instance.health = life == Life::kAlive ? 255 : 0;
    }
    if (level == DrawLevel::kSprite) {
      instance.yaw = after_.yaw[row].raw;
      wardrobe_->DressSprite(animations.montage[row], gaits.blend[row] > Locomotion::kFull / 2,
                             gaits.move_slot[row], gaits.move_time[row], tick, instance);
    } else {
      const auto detail = static_cast<Detail>(level);
      instance.yaw = Lerp(before_.yaw[row], after_.yaw[row], fraction).raw;
      wardrobe_->Dress(PoseOf(state, row, fraction, detail), detail, instance);
    }
  }
  AddWorldEffects(world, fraction, team);

  scene_.gate_open = state.Get<Terrain>().gate_open;
  if (!RestartFog(tick, team, vision.square_size())) return;
  uint8_t* seen = scene_.fog.seen.data();
  for (int32_t y = 0; y < scene_.fog.rows; ++y) {
    for (int32_t x = 0; x < scene_.fog.columns; ++x)
      *seen++ = vision.Sees(*team, Cell{x, y}) ? 255 : 0;
  }
}

void SceneBuilder::AddWorldEffects(const World& world, Fixed fraction,
                                   std::optional<uint8_t> team) {
  const auto& vision = world.Get<Vision>();
  const auto is_seen = [&](Vec2 at) { return !team || vision.Sees(*team, terrain_->Confine(at)); };
  const Fixed gravity = world.state().rules().gravity;
  const int32_t rate = world.pack().rate().per_second;
  for (const Projectile& shot : world.Get<Projectiles>().in_flight) {
    const Fixed seconds = (Fixed::FromInt(world.tick() - shot.launched) + fraction) / rate;
    const Vec3 at = shot.After(seconds, gravity);
    if (shot.team != team && !is_seen(at.xy())) continue;
    scene_.missiles.push_back({ToFloats(at), ToFloats(shot.velocity - Vec3{.z = gravity * seconds}),
                               fiery_[shot.def.index] != 0});
  }
  for (const Source& source : world.Get<Sources>().pool) {
    if (blast_radius_[source.def.index] > 0 && is_seen(source.aim.xy()))
      NoteBlast(source.aim.xy(), source.def, source.applied);
  }
}

}  // namespace phalanx
