// The part of SceneBuilder that reads a whole world.

#include <utility>

#include "scene/instance_sorter.h"
#include "scene/scene_builder.h"
#include "sim/agents/agents.h"
#include "sim/agents/bodies.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/vitals.h"
#include "sim/root_motion/source_pool.h"
#include "sim/vision/vision.h"
#include "state/wide.h"

namespace phalanx {
namespace {

// A longer move in one tick is a teleport, or a new agent in the row.
constexpr Fixed kLongestStep = 4_fx;

constexpr uint32_t kBlockRows = 256;
constexpr uint8_t kUnseen = kDrawLevels;

// What is worked out for a run of rows at once, in loops that the compiler vectorises.
struct Block {
  void Drop(uint32_t i) {
    level[i] = kUnseen;
    alive[i] = 0;
  }

  std::array<float, kBlockRows> x, y, z;
  std::array<uint8_t, kBlockRows> level, alive;
};

void Classify(const InstanceSorter& original, const Vec2* position, const Fixed* z,
              const Life* life, uint32_t count, Block& __restrict block) {
  // A local copy, so that the compiler knows that no store aliases it.
  const InstanceSorter sorter = original;
  for (size_t i = 0; i < count; ++i) {
    const Float3 at = {ToFloat(position[i].x), ToFloat(position[i].y), ToFloat(z[i])};
    block.x[i] = at[0];
    block.y[i] = at[1];
    block.z[i] = at[2];
    const int seen =
        static_cast<int>(sorter.IsInView(at)) & static_cast<int>(life[i] != Life::kAbsent);
    block.level[i] =
        static_cast<uint8_t>(kUnseen + seen * (static_cast<int>(sorter.LevelAt(at)) - kUnseen));
    block.alive[i] = life[i] == Life::kAlive ? 1 : 0;
  }
}

// Nearly every block has only one team.
void Count(const Block& block, uint32_t first, uint32_t count, const uint8_t* team,
           InstanceSorter& sorter) {
  const uint8_t usual = team[0];
  uint16_t living = 0;
  uint16_t of_usual = 0;
  for (size_t i = 0; i < count; ++i) {
    living = static_cast<uint16_t>(living + block.alive[i]);
    of_usual = static_cast<uint16_t>(of_usual + (block.alive[i] & (team[i] == usual ? 1 : 0)));
  }
  sorter.AddStrength(usual, of_usual);
  for (uint32_t i = 0; living != of_usual && i < count; ++i) {
    if (team[i] != usual) sorter.AddStrength(team[i], block.alive[i]);
  }
  const uint32_t step = sorter.dot_step();
  for (uint32_t i = (step - first % step) % step; i < count; i += step) {
    if (block.alive[i] != 0) sorter.AddDot({block.x[i], block.y[i], team[i]});
  }
}

// Builds instances from agents' rows. It looks up the state's parts once, as each lookup is a
// search.
class RowReader {
 public:
  RowReader(const State& state, const UnitMeshes& meshes, bool keeps_corpses)
      : state_(state),
        meshes_(meshes),
        agents_(state.Get<Agents>()),
        bodies_(state.Get<Bodies>()),
        vitals_(state.Get<Vitals>()),
        inputs_(state.Get<RenderInputs>()),
        animations_(state.Get<Animations>()),
        tick_(state.clock().now),
        keeps_corpses_(keeps_corpses) {}

  // Fills every member but the position and the pose. Health is only full or zero.
  void ReadRun(AgentRange run, AgentInstance* __restrict out) const {
    for (size_t row = run.first; row < run.last; ++row, ++out) {
      out->glow = inputs_.glow[row];
      out->dissolve = inputs_.dissolve[row];
      if (agents_.life[row] != Life::kAlive && keeps_corpses_ && animations_.montage[row])
        out->dissolve = 0;
      out->elements = inputs_.element[row];
      out->health = agents_.life[row] == Life::kAlive ? 255 : 0;
      out->yaw = bodies_.yaw[row].raw;
      out->team = agents_.team[row];
      out->flags = FlagsOf(agents_.status[row]);
      out->id = agents_.id[row].raw;
      out->squad = agents_.squad[row].index;
      out->unit = agents_.unit[row].index;
    }
  }

  void PoseSprites(AgentRange run, AgentInstance* __restrict out) const {
    const Locomotions& gaits = animations_.locomotion;
    const UnitMeshes::Sprites& sprites = meshes_.SpritesOf(out->unit);
    for (size_t row = run.first; row < run.last; ++row, ++out) {
      const bool moving = gaits.blend[row] > Locomotion::kFull / 2;
      out->frames = {sprites.Pose(animations_.montage[row], moving, gaits.move_slot[row],
                                  gaits.move_time[row], tick_)};
      out->weights = {};
    }
  }

  void PoseMesh(uint32_t row, Fixed fraction, Detail detail, AgentInstance& instance) const {
    const Unit& unit = state_.pack().units[instance.unit];
    instance.health = HealthByte(vitals_.health[row], unit.health);
    const Pose pose =
        unit.matcher ? PoseOf(state_, row, fraction, detail)
                     : SamplePose(meshes_.sets(), {instance.unit}, animations_.locomotion.At(row),
                                  animations_.transition[row], tick_, fraction, detail);
    if (unit.matcher) AddRootGap(state_, row, fraction, instance);
    instance.frames = {};
    meshes_.SetPose(pose, detail, instance);
  }

 private:
  const State& state_;
  const UnitMeshes& meshes_;
  const Agents& agents_;
  const Bodies& bodies_;
  const Vitals& vitals_;
  const RenderInputs& inputs_;
  const Animations& animations_;
  Tick tick_;
  bool keeps_corpses_;
};

}  // namespace

void AddRootGap(const State& state, uint32_t row, Fixed fraction, AgentInstance& instance) {
  const RootGap gap = state.Get<Matching>().GapOf(row, fraction);
  instance.position[0] += ToFloat(gap.position.x);
  instance.position[1] += ToFloat(gap.position.y);
  instance.yaw = static_cast<uint16_t>(instance.yaw + gap.yaw);
}

// Keeps the previous tick's transforms to interpolate from, as a world holds only its newest tick.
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

void SceneBuilder::Interpolate(uint32_t row, Fixed fraction, AgentInstance& instance) const {
  const Vec3 from = WithZ(before_.position[row], before_.z[row]);
  const Vec3 to = WithZ(after_.position[row], after_.z[row]);
  if (Within((to - from).xy(), kLongestStep))
    instance.position = ToFloats(Lerp(from, to, fraction));
  instance.yaw = Lerp(before_.yaw[row], after_.yaw[row], fraction).raw;
}

void SceneBuilder::AddWorld(const World& world, Fixed fraction, std::optional<uint8_t> team,
                            AgentId left_out, InstanceSorter& sorter) {
  Remember(world);
  const State& state = world.state();
  const auto& agents = state.Get<Agents>();
  const auto& vision = state.Get<Vision>();
  const Tick tick = world.tick();
  const RowReader reader(state, *meshes_, keeps_corpses());
  Block block;
  std::array<AgentInstance, kBlockRows> instances;
  for (uint32_t first = 0; first < agents.rows(); first += kBlockRows) {
    const uint32_t count = std::min(kBlockRows, agents.rows() - first);
    const Vec2* position = &after_.position[first];
    kWidest<&Classify>(sorter, position, &after_.z[first], &agents.life[first], count, block);
    for (uint32_t i = 0; team && i < count; ++i) {
      if (agents.team[first + i] != *team && !vision.Sees(*team, position[i])) block.Drop(i);
    }
    if (const uint32_t i = left_out.index() - first; i < count && agents.id[first + i] == left_out)
      block.Drop(i);
    Count(block, first, count, &agents.team[first], sorter);

    // Neighbouring rows are mostly of one unit and one level, so they go to their list together.
    const Ref<Unit>* unit = &agents.unit[first];
    for (uint32_t i = 0, end = 0; i < count; i = end) {
      while (end < count && block.level[end] == block.level[i] && unit[end] == unit[i]) ++end;
      if (block.level[i] == kUnseen) continue;
      const AgentRange run{first + i, first + end};
      const auto level = static_cast<DrawLevel>(block.level[i]);
      const std::span<AgentInstance> made(&instances[i], end - i);
      reader.ReadRun(run, made.data());
      for (uint32_t k = i; k < end; ++k)
        instances[k].position = {block.x[k], block.y[k], block.z[k]};
      // A sprite moves less than a pixel in a tick, so it is drawn where it is.
      if (level == DrawLevel::kSprite) {
        reader.PoseSprites(run, made.data());
      } else {
        for (const uint32_t row : run) {
          Interpolate(row, fraction, instances[row - first]);
          reader.PoseMesh(row, fraction, static_cast<Detail>(level), instances[row - first]);
        }
      }
      sorter.Add(made, level);
    }
  }
  AddWorldEffects(world, fraction, team);
  AddWorldStructures(world, team);
  NoteDeaths(world);
  const auto is_dying = [&](uint32_t id) {
    const uint32_t row = AgentId{id}.index();
    return row < agents.rows() && agents.id[row].raw == id && agents.life[row] != Life::kAbsent &&
           (!team || TeamSees(state, *team, row));
  };
  AddCorpses(tick, team, is_dying, sorter);

  scene_.gate_open = state.Get<Terrain>().gate_open;
  if (!RestartFog(tick, team, vision.square_size())) return;
  uint8_t* seen = scene_.fog.seen.data();
  for (int32_t y = 0; y < scene_.fog.rows; ++y) {
    for (int32_t x = 0; x < scene_.fog.columns; ++x)
      *seen++ = vision.Sees(*team, Cell{x, y}) ? 255 : 0;
  }
}

// What a team has seen is forgotten when the view changes sides, or goes back in time.
void SceneBuilder::AddWorldStructures(const World& world, std::optional<uint8_t> team) {
  if (world.pack().structures.empty() ||
      (world.tick() == structures_tick_ && team == structures_team_))
    return;
  if (world.tick() < structures_tick_ || team != structures_team_) structures_ = {};
  structures_tick_ = world.tick();
  structures_team_ = team;
  const auto& vision = world.Get<Vision>();
  structures_.Update(world.pack(), world.Get<Structures>().all, team,
                     [&](const Bounds& bounds) { return vision.SeesAnyOf(*team, bounds); });
  SetStructures(structures_.known());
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
                               fiery_[shot.def.index] != 0, shot.def.index,
                               FlightId(shot.launched, shot.from, shot.velocity)});
  }
  Vec3 last_aim{.z = -kMaxHeight};
  for (const Source& source : world.Get<Sources>().pool) {
    if (blast_radius_[source.def.index] == 0 || std::exchange(last_aim, source.aim) == source.aim)
      continue;
    if (is_seen(source.aim.xy())) NoteBlast(source.aim.xy(), source.def, source.applied);
  }
}

}  // namespace phalanx
