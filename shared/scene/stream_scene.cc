// The part of SceneBuilder that reads a stream. Its numbers come from the server, so each is
// checked before it is used as an index.

#include <algorithm>
#include <cmath>

#include "scene/instance_sorter.h"
#include "scene/scene_builder.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

constexpr Fixed kGuessedSquare = 4_fx;

// A watcher, or a client of protocol 1, is not told who is in which squad. Each agent then goes
// with the nearest of its unit.
uint16_t GuessSquad(std::span<const SquadSummary> squads, const SeenAgent& agent) {
  uint16_t best = AgentInstance::kNoSquad;
  int64_t least = INT64_MAX;
  for (const SquadSummary& squad : squads) {
    if (squad.unit != agent.unit) continue;
    const int64_t squared = LengthSquared(squad.centre - agent.position);
    if (squared >= least || squared > Square(Fixed::FromInt(6 + Sqrt(2 * squad.alive)))) continue;
    least = squared;
    best = squad.index;
  }
  return best;
}

bool IsHeroUnit(const Pack& pack, uint16_t unit) {
  return std::ranges::count(pack.slots, Ref<Unit>{unit}, &Slot::hero) > 0;
}

}  // namespace

void SceneBuilder::AddStream(const Client& client, std::span<const SeenAgent> agents,
                             InstanceSorter& sorter) {
  const Pack& pack = *client.pack();
  const AnimationSets& sets = meshes_->sets();
  const TickTime time = client.DrawnTime();
  const std::span<const StreamAnimation> gaits =
      animator_.Update(pack, sets, agents, client.role().ticks_per_update, time);
  streamed_agents_ = agents;
  streamed_gaits_ = gaits;
  const std::vector<SquadSummary> squads = client.Squads();
  const bool knows_squads = client.role().slot && client.role().protocol >= 2;
  const uint32_t left_out = client.Hero() ? client.hero_alias() : 0;

  for (size_t i = 0; i < agents.size(); ++i) {
    const SeenAgent& agent = agents[i];
    if (agent.alias == left_out || agent.unit >= pack.units.size() || agent.team >= kMaxTeams)
      continue;
    const Fixed ground = terrain_->GroundAt(terrain_->Confine(agent.position));
    const Float3 at = ToFloats(WithZ(agent.position, Max(ground, agent.altitude)));
    if (agent.health > 0_fx) sorter.CountLiving(agent.alias, at, agent.team);
    if (!sorter.IsInView(at)) continue;

    const DrawLevel level = sorter.LevelAt(at);
    AgentInstance& instance = sorter.Add(agent.unit, level);
    instance.position = at;
    instance.glow = agent.glow;
    const bool stays = keeps_corpses() && agent.health == 0_fx && agent.montage;
    instance.dissolve = stays ? 0 : agent.dissolve;
    instance.elements = agent.elements;
    instance.health = static_cast<uint8_t>(std::ceil(ToFloat(agent.health) * 255));
    instance.yaw = agent.yaw.raw;
    instance.team = agent.team;
    instance.flags =
        static_cast<uint8_t>((agent.translucent ? AgentInstance::kTranslucent : 0) |
                             (IsHeroUnit(pack, agent.unit) ? AgentInstance::kHero : 0));
    instance.id = agent.alias;
    if (knows_squads) {
      instance.squad = client.SquadOf(agent.alias).value_or(AgentInstance::kNoSquad);
    } else if (agent.team == client.role().team) {
      instance.squad = GuessSquad(squads, agent);
    }

    const Locomotion& gait = gaits[i].locomotion;
    if (level == DrawLevel::kSprite) {
      const bool moving = gait.blend > Locomotion::kFull / 2;
      instance.frames[0] =
          meshes_->SpritesOf(agent.unit)
              .Pose(agent.montage, moving, gait.move_slot, gait.move_time, time.tick);
      continue;
    }
    const auto detail = static_cast<Detail>(level);
    meshes_->SetPose(StreamedPose(client, agent, gaits[i], detail), detail, instance);
  }
  SetStructures(client.structures());
  AddStreamEffects(client, agents);
  if (keeps_corpses()) CorpsesOf(pack).Note(agents);
  const auto is_dying = [&](uint32_t alias) {
    return std::ranges::binary_search(agents, alias, {}, &SeenAgent::alias);
  };
  AddCorpses(time.tick, std::nullopt, is_dying, sorter);

  const std::span<const uint8_t> gates = client.columns().Find("gate_open");
  if (gates.size() == scene_.gate_open.size()) scene_.gate_open.assign(gates.begin(), gates.end());
  if (RestartFog(time.tick, client.role().team, kGuessedSquare)) GuessFog(client, agents);
}

Pose SceneBuilder::StreamedPose(const Client& client, const SeenAgent& agent,
                                const StreamAnimation& gait, Detail detail) const {
  const Pack& pack = *client.pack();
  const BlendStack stack =
      agent.pose && pack.units[agent.unit].matcher ? client.DrawnStack(agent.alias) : BlendStack{};
  return stack.clips[0] ? SampleMatchedPose(pack, meshes_->sets(), {agent.unit}, stack,
                                            gait.transition, time_.tick, time_.fraction, detail)
                        : SamplePose(meshes_->sets(), {agent.unit}, gait.locomotion,
                                     gait.transition, time_.tick, time_.fraction, detail);
}

void SceneBuilder::AddStreamEffects(const Client& client, std::span<const SeenAgent> agents) {
  const auto [tick, fraction] = client.DrawnTime();
  const TickRate rate = scene_.pack->rate();
  const Fixed gravity = registry_.RulesOf(scene_.pack->settings[0].rules).gravity;
  for (const Shot& shot : client.shots()) {
    const std::optional<Vec3> at = shot.At(tick, fraction, rate, gravity);
    if (!at || shot.def >= fiery_.size()) continue;
    const Vec3 step = *shot.At(tick, 1_fx, rate, gravity) - *shot.At(tick, 0_fx, rate, gravity);
    scene_.missiles.push_back({ToFloats(*at), ToFloats(step * rate.per_second),
                               fiery_[shot.def] != 0, shot.def,
                               FlightId(shot.start, shot.from, shot.to)});
  }
  for (const SeenAgent& agent : agents) {
    const RootMotionTrack& root_motion = agent.root_motion;
    if (root_motion.def.index >= blast_radius_.size() || blast_radius_[root_motion.def.index] == 0)
      continue;
    const Vec2 start =
        agent.position - client.stream().predictor().Offset(root_motion, tick).Metres();
    const Fixed reach = Fixed::Ratio(root_motion.reach, RootMotionTrack::kReachPerMetre);
    NoteBlast(start + Direction(Angle::FromRaw(root_motion.heading << 8)) * reach, root_motion.def,
              root_motion.begun);
  }
}

// The server sends only the visible agents, and no fog. This estimates it from the sight ranges of
// the team's known agents and squads, ignoring obstacles.
void SceneBuilder::GuessFog(const Client& client, std::span<const SeenAgent> agents) {
  SceneFog& fog = scene_.fog;
  const Column<Unit>& units = scene_.pack->units;
  // The longest sight range in each square, in squares.
  std::vector<uint8_t> sight(fog.seen.size());
  const auto look = [&](Vec2 from, uint16_t unit) {
    if (unit >= units.size()) return;
    from = terrain_->Confine(from);
    uint8_t& best =
        sight[from.y.raw / kGuessedSquare.raw * fog.columns + from.x.raw / kGuessedSquare.raw];
    best = std::max(best, static_cast<uint8_t>(units[unit].sight.raw / kGuessedSquare.raw + 1));
  };
  for (const SeenAgent& agent : agents) {
    if (agent.team == client.role().team && agent.health > 0_fx) look(agent.position, agent.unit);
  }
  for (const SquadSummary& squad : client.Squads()) look(squad.centre, squad.unit);

  for (int32_t index = 0; index < std::ssize(sight); ++index) {
    const int32_t radius = sight[index] - 1;
    if (radius < 0) continue;
    const Cell eye{index % fog.columns, index / fog.columns};
    for (int32_t y = std::max(-radius, -eye.y); y <= std::min(radius, fog.rows - 1 - eye.y); ++y) {
      const auto half = static_cast<int32_t>(std::sqrt(radius * radius + radius - y * y));
      uint8_t* line = &fog.seen[(eye.y + y) * fog.columns];
      std::fill(line + std::max(eye.x - half, 0), line + std::min(eye.x + half + 1, fog.columns),
                255);
    }
  }
}

}  // namespace phalanx
