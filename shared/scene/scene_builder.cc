#include "scene/scene_builder.h"

#include <algorithm>
#include <utility>

#include "scene/instance_sorter.h"
#include "sim/agents/agents.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/animation/render_inputs.h"
#include "sim/combat/vitals.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/core/source_type.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

constexpr Fixed kFogPeriod = 0.2_fx;

bool LeavesFire(const Pack& pack, const ProjectileDef& projectile) {
  return std::ranges::any_of(projectile.effects, [&](Ref<Effect> effect) {
    return effect && pack.effects[effect].buff &&
           pack.buffs[pack.effects[effect].buff].element == Element::kFire;
  });
}

}  // namespace

uint64_t FlightId(Tick start, Vec3 from, Vec3 course) {
  const std::array values = {static_cast<int32_t>(start.count),
                             from.x.raw,
                             from.y.raw,
                             from.z.raw,
                             course.x.raw,
                             course.y.raw,
                             course.z.raw};
  return HashBytes({reinterpret_cast<const uint8_t*>(values.data()), sizeof values});
}

void ReadRenderInputs(const State& state, uint32_t row, AgentInstance& instance) {
  const auto& inputs = state.Get<RenderInputs>();
  const auto& agents = state.Get<Agents>();
  instance.glow = inputs.glow[row];
  instance.dissolve = inputs.dissolve[row];
  instance.elements = inputs.element[row];
  instance.health =
      HealthByte(state.Get<Vitals>().health[row], state.pack().units[agents.unit[row]].health);
  instance.team = agents.team[row];
  instance.flags = FlagsOf(agents.status[row]);
}

void SceneBuilder::Begin(const Pack& pack, const Art& art, TickTime time) {
  if (scene_.pack != &pack) {
    scene_ = {.pack = &pack,
              .map_version = scene_.map_version + 1,
              .figures_version = scene_.figures_version,
              .fog = {.version = scene_.fog.version + 1}};
    meshes_ = std::make_unique<UnitMeshes>(pack);
    terrain_ = std::make_unique<Terrain>(Setup{pack, registry_, 0});
    scene_.terrain = terrain_.get();
    scene_.gate_open = terrain_->gate_open;
    animator_ = {};
    after_.tick = fog_tick_ = structures_tick_ = Tick::Never();
    fiery_.clear();
    for (const ProjectileDef& def : pack.projectiles) fiery_.push_back(LeavesFire(pack, def));
    blast_radius_.clear();
    for (const SourceDef& def : pack.sources) {
      const bool radial = registry_.FindSourceType(pack.Read(def.type))->radial;
      blast_radius_.push_back(radial ? ToFloat(def.radius) : 0);
    }
  }
  time_ = time;
  streamed_agents_ = {};
  meshes_->Update(art, scene_);
  scene_.seconds = (time.tick.count + double{ToFloat(time.fraction)}) / pack.rate().per_second;
  scene_.missiles.clear();
  std::erase_if(scene_.blasts, [&](const SceneBlast& blast) {
    return blast.began > scene_.seconds + 0.5 ||
           blast.began < scene_.seconds - SceneBlast::kSeconds;
  });
}

void SceneBuilder::SetStructures(std::span<const Structure> known) {
  scene_.structures.clear();
  for (uint32_t id = 0; id < known.size(); ++id) {
    const Structure& structure = known[id];
    if (!structure.stands()) continue;
    const Bounds bounds = structure.bounds(*scene_.pack);
    const float share =
        ToFloat(structure.health) / ToFloat(scene_.pack->structures[structure.type].health);
    scene_.structures.push_back({id,
                                 structure.type.index,
                                 structure.team,
                                 !structure.is_finished(),
                                 structure.phase == StructurePhase::kOpen,
                                 std::min(share, 1.F),
                                 {ToFloat(bounds.low.x), ToFloat(bounds.low.y)},
                                 {ToFloat(bounds.high.x), ToFloat(bounds.high.y)}});
  }
}

CorpseField& SceneBuilder::CorpsesOf(const Pack& pack) {
  if (std::exchange(corpses_pack_, &pack) != &pack) corpses_ = {};
  return corpses_;
}

void SceneBuilder::NoteDeaths(const World& world) {
  if (keeps_corpses()) CorpsesOf(world.pack()).Note(world.state());
}

void SceneBuilder::AddCorpses(Tick tick, std::optional<uint8_t> team,
                              const std::function<bool(uint32_t id)>& is_dying,
                              InstanceSorter& sorter) {
  for (const Corpse* corpse : CorpsesOf(*scene_.pack).LyingAt(tick, team, corpse_budget_)) {
    if (corpse->unit >= scene_.pack->units.size()) continue;
    const Vec2 place = terrain_->Confine(corpse->position);
    const Float3 at = ToFloats(WithZ(place, terrain_->GroundAt(place)));
    if (!sorter.IsInView(at) || is_dying(corpse->id)) continue;
    const DrawLevel level = sorter.LevelAt(at);
    AgentInstance& instance = sorter.Add(corpse->unit, level);
    instance.position = at;
    instance.frames[0] = level == DrawLevel::kSprite
                             ? float{sprite_pose::kCount - 1}
                             : meshes_->LastFrameOf(corpse->unit, corpse->death_slot);
    instance.health = 0;
    instance.yaw = corpse->yaw.raw;
    instance.team = corpse->team;
    instance.id = corpse->id;
  }
}

// Every agent that a blast throws reports it, so duplicates are dropped.
void SceneBuilder::NoteBlast(Vec2 centre, Ref<SourceDef> def, Tick began) {
  centre = terrain_->Confine(centre);
  const SceneBlast blast{ToFloats(WithZ(centre, terrain_->GroundAt(centre))),
                         blast_radius_[def.index],
                         static_cast<double>(began.count) / scene_.pack->rate().per_second};
  const bool known = std::ranges::any_of(scene_.blasts, [&](const SceneBlast& other) {
    return std::abs(other.began - blast.began) < 0.2 &&
           std::abs(other.centre[0] - blast.centre[0]) +
                   std::abs(other.centre[1] - blast.centre[1]) <
               blast.radius;
  });
  if (!known && blast.began >= scene_.seconds - SceneBlast::kSeconds)
    scene_.blasts.push_back(blast);
}

bool SceneBuilder::RestartFog(Tick tick, std::optional<uint8_t> team, Fixed square_size) {
  SceneFog& fog = scene_.fog;
  if (!team || !scene_.pack->settings[0].fog) {
    if (fog.columns != 0) fog = {.version = fog.version + 1};
    return false;
  }
  if (fog.columns != 0 && fog_team_ == team && tick >= fog_tick_ &&
      tick - fog_tick_ < scene_.pack->rate().Period(kFogPeriod)) {
    return false;
  }
  fog_tick_ = tick;
  fog_team_ = team;
  fog.square_size = ToFloat(square_size);
  fog.columns = (terrain_->size().x.raw - 1) / square_size.raw + 1;
  fog.rows = (terrain_->size().y.raw - 1) / square_size.raw + 1;
  fog.seen.assign(static_cast<size_t>(fog.columns) * fog.rows, 0);
  ++fog.version;
  return true;
}

void SceneBuilder::AddHero(const Client& client, uint32_t id, InstanceSorter& sorter) {
  const State& state = client.prediction()->state();
  const Placement place = *client.Hero();
  const uint8_t team = client.role().team.value_or(0) % kMaxTeams;
  sorter.CountLiving(0, ToFloats(place.position), team);
  AgentInstance& hero = sorter.Add(state.Get<Agents>().unit[0].index, DrawLevel::kNear);
  ReadRenderInputs(state, 0, hero);
  meshes_->SetPose(PoseOf(state, 0, client.HeroFraction(), Detail::kNear), Detail::kNear, hero);
  hero.position = ToFloats(place.position);
  hero.yaw = place.yaw.raw;
  AddRootGap(state, 0, client.HeroFraction(), hero);
  hero.team = team;
  hero.id = id;
}

void SceneBuilder::ApplyCutscene(const World& world) {
  const Ref<Timeline> hider = cutscene_.hider(world.pack());
  const std::vector<bool> squads =
      hider ? SquadsHiddenBy(world.state(), world.pack().timelines.all[hider])
            : std::vector<bool>();
  const auto& agents = world.Get<Agents>();
  const auto is_hidden = [&](uint32_t id) {
    const uint32_t row = AgentId{id}.index();
    if (row >= agents.rows() || agents.id[row].raw != id) return false;
    return agents.squad[row].index < squads.size() && squads[agents.squad[row].index];
  };
  cutscene_.Apply(*meshes_, is_hidden, scene_);
}

const Scene& SceneBuilder::Build(const World& world, const Art& art, Fixed fraction,
                                 std::optional<uint8_t> team, const SceneCamera& lens) {
  Begin(world.pack(), art, {world.tick(), fraction});
  InstanceSorter sorter(lens, world.Get<Agents>().rows(), scene_);
  AddWorld(world, fraction, team, {}, sorter);
  ApplyCutscene(world);
  return scene_;
}

const Scene& SceneBuilder::Build(Client& client, NetTime now, const SceneCamera& lens) {
  const World* world = client.role().lockstep ? client.world() : nullptr;
  if (client.pack() == nullptr || (client.role().lockstep && world == nullptr)) return scene_;
  const bool predicted = client.Hero().has_value();
  if (world == nullptr) {
    Begin(*client.pack(), client.art(), client.DrawnTime());
    const std::vector<SeenAgent>& agents = client.DrawnAgents();
    InstanceSorter sorter(lens, agents.size(), scene_);
    AddStream(client, agents, sorter);
    if (predicted) AddHero(client, client.hero_alias(), sorter);
    const Ref<Timeline> hider = cutscene_.hider(*client.pack());
    cutscene_.Apply(
        *meshes_, [&](uint32_t alias) { return client.hidden_aliases().Hides(hider, alias); },
        scene_);
    return scene_;
  }

  if (world->tick() != after_.tick) tick_seen_ = now;
  const int64_t passed = (now - tick_seen_).count() * world->pack().rate().per_second;
  const Fixed fraction = Fixed::Ratio(std::clamp<int64_t>(passed, 0, 1'000'000), 1'000'000);
  Begin(world->pack(), client.art(), {world->tick(), fraction});
  const AgentId hero = predicted ? world->Get<Match>().seats[*client.role().slot].hero : AgentId{};
  InstanceSorter sorter(lens, world->Get<Agents>().rows(), scene_);
  AddWorld(*world, fraction, client.role().team, hero, sorter);
  if (predicted) AddHero(client, hero.raw, sorter);
  ApplyCutscene(*world);
  return scene_;
}

}  // namespace phalanx
