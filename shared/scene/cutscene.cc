#include "scene/cutscene.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "sim/nav/terrain.h"

namespace phalanx {
namespace {

AgentInstance InstanceOfActor(const TimelineActor& actor, Fixed elapsed, const UnitMeshes& meshes,
                              const Terrain& terrain) {
  const bool walks = actor.walk != Vec2{};
  const uint16_t unit = actor.unit.index;
  const Vec2 at = terrain.Confine(actor.position + actor.walk * (elapsed / actor.seconds));
  // The clip blends in from idle and back, so that one stretch of an actor joins the next.
  const float blend_speed = ToFloat(meshes.sets().Of(actor.unit).settings.blend_speed);
  const Fixed from_end = actor.loop ? Min(elapsed, actor.seconds - elapsed) : elapsed;
  const float weight = std::clamp(ToFloat(from_end) * blend_speed, 0.F, 1.F);
  const float idle =
      meshes.FrameAfter(unit, {}, Category::kIdle, ToFloat(actor.at + elapsed), true);
  const float own = actor.clip || walks ? meshes.FrameAfter(unit, actor.clip, Category::kMove,
                                                            ToFloat(elapsed), actor.loop)
                                        : idle;
  return {.position = {ToFloat(at.x), ToFloat(at.y), ToFloat(terrain.GroundAt(at) + actor.height)},
          .frames = {idle, own},
          .weights = {static_cast<uint8_t>(weight * 255)},
          .yaw = (walks ? AngleOf(actor.walk) : actor.facing).raw,
          .team = static_cast<uint8_t>(actor.team.index),
          .flags = AgentInstance::kActor,
          .id = UINT32_MAX,
          .unit = unit};
}

}  // namespace

Cutscene::Cutscene(const Pack& pack, const TimelineFrame& frame)
    : pack_(&pack), camera_owner_(frame.camera_owner) {
  for (const LiveClip<TimelineActor>& live : frame.actors)
    actors_.push_back({*live.clip, live.elapsed});
}

void Cutscene::Apply(const UnitMeshes& meshes,
                     const std::function<bool(uint32_t id)>& is_in_hidden_group,
                     Scene& scene) const {
  if (scene.pack != pack_) return;
  if (camera_owner_) {
    const TimelineTables& tables = pack_->timelines;
    uint32_t teams = 0;
    for (const HiddenTeam& hidden : tables.hidden_teams[tables.all[camera_owner_].hide_teams])
      teams |= 1U << hidden.team.index;
    for (SceneFigure& figure : scene.figures) {
      for (std::vector<AgentInstance>& level : figure.instances) {
        std::erase_if(level, [&](const AgentInstance& instance) {
          return (teams >> instance.team % kMaxTeams & 1) != 0 || is_in_hidden_group(instance.id);
        });
      }
    }
  }
  for (const auto& [part, elapsed] : actors_) {
    SceneFigure& figure = scene.figures[scene.figure_of_unit[part.unit.index]];
    figure.instances[static_cast<size_t>(DrawLevel::kNear)].push_back(
        InstanceOfActor(part, elapsed, meshes, *scene.terrain));
  }
}

bool HidesPanel(const Pack& pack, const TimelineFrame& frame, std::string_view panel) {
  if (!frame.camera_owner) return false;
  const TimelineTables& tables = pack.timelines;
  return std::ranges::any_of(
      tables.hidden_panels[tables.all[frame.camera_owner].hide_panels],
      [&](const HiddenPanel& hidden) { return pack.Read(hidden.panel) == panel; });
}

ScenePortrait PortraitIn(const Scene& scene, const UnitMeshes& meshes,
                         const MessagePortrait& portrait, Tick shown) {
  constexpr float kRadians = std::numbers::pi_v<float> / 180;
  const uint16_t unit = portrait.unit.index;
  const double seconds =
      std::max(scene.seconds - 1.0 * shown.count / scene.pack->rate().per_second, 0.0);
  ScenePortrait result{.figure = scene.figure_of_unit[unit],
                       .instance = {.frames = {meshes.FrameAfter(unit, portrait.clip,
                                                                 Category::kIdle, seconds, true)},
                                    .team = static_cast<uint8_t>(portrait.team.index),
                                    .flags = AgentInstance::kActor,
                                    .id = UINT32_MAX,
                                    .unit = unit}};
  // The top of the picture stays a little over the head, whatever the zoom.
  const float height = std::max(scene.figures[result.figure].height, 0.1F);
  const float half = 0.6F * height / ToFloat(portrait.zoom);
  const float distance = half / std::tan(ScenePortrait::kFov / 2 * kRadians);
  const float turn = ToFloat(portrait.turn) * kRadians;
  const float tilt = ToFloat(portrait.tilt) * kRadians;
  result.look = {0, 0, 1.12F * height - half};
  result.from = {distance * std::cos(tilt) * std::cos(turn),
                 distance * std::cos(tilt) * std::sin(turn),
                 result.look[2] + distance * std::sin(tilt)};
  return result;
}

}  // namespace phalanx
