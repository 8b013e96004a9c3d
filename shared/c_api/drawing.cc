#include <cmath>
#include <limits>

#include "c_api/handle.h"
#include "io/file.h"
#include "state/hash_bytes.h"

namespace phalanx::c_api {
namespace {

// Instances, vertices and texels are handed out with no copy, so the layouts must match.
static_assert(sizeof(phalanx_instance) == sizeof(AgentInstance) &&
              offsetof(phalanx_instance, frames) == offsetof(AgentInstance, frames) &&
              offsetof(phalanx_instance, weights) == offsetof(AgentInstance, weights) &&
              offsetof(phalanx_instance, glow) == offsetof(AgentInstance, glow) &&
              offsetof(phalanx_instance, dissolve) == offsetof(AgentInstance, dissolve) &&
              offsetof(phalanx_instance, ice) == offsetof(AgentInstance, elements) &&
              offsetof(phalanx_instance, health) == offsetof(AgentInstance, health) &&
              offsetof(phalanx_instance, yaw) == offsetof(AgentInstance, yaw) &&
              offsetof(phalanx_instance, team) == offsetof(AgentInstance, team) &&
              offsetof(phalanx_instance, flags) == offsetof(AgentInstance, flags) &&
              offsetof(phalanx_instance, agent) == offsetof(AgentInstance, id) &&
              offsetof(phalanx_instance, squad) == offsetof(AgentInstance, squad) &&
              offsetof(phalanx_instance, unit) == offsetof(AgentInstance, unit));
static_assert(PHALANX_TRANSLUCENT == AgentInstance::kTranslucent &&
              PHALANX_HERO == AgentInstance::kHero && PHALANX_ACTOR == AgentInstance::kActor &&
              PHALANX_NEAR == static_cast<int>(DrawLevel::kNear));
static_assert(sizeof(FigureVertex) == sizeof(phalanx_vertex) &&
              offsetof(FigureVertex, extra) == offsetof(phalanx_vertex, alpha_cutoff) &&
              sizeof(FigureTexel) == 8);
static_assert(std::size(phalanx_figure{}.sprite_frames) == sprite_pose::kCount);

// A scene picks levels of detail by a person's height in pixels, which is set here to 1 / distance.
SceneCamera LensOf(const phalanx_lens& lens) {
  const float far_distance =
      lens.far_distance == 0 ? std::numeric_limits<float>::infinity() : lens.far_distance;
  Require(lens.near_distance >= 0 && lens.middle_distance >= lens.near_distance &&
              far_distance >= lens.middle_distance,
          PHALANX_ERROR_ARGUMENT, "the lens's distances must rise from near to far");
  const auto is_finite = [](float value) { return std::isfinite(value); };
  Require(std::ranges::all_of(lens.view_projection, is_finite) &&
              std::ranges::all_of(lens.eye, is_finite),
          PHALANX_ERROR_ARGUMENT, "the lens has a value that is not a number");
  return {std::to_array(lens.view_projection),
          std::to_array(lens.eye),
          1 / SceneCamera::kPersonHeight,
          {1 / far_distance, 1 / lens.middle_distance, 1 / lens.near_distance}};
}

void AddPresentation(Handle& handle, phalanx_frame& frame) {
  const Presentation& show = *handle.presentation;
  const Pack& pack = handle.pack();
  frame.can_skip = show.can_skip;
  frame.subtitle = "";
  if (const Subtitle* line = show.subtitle) {
    frame.subtitle = handle.KeepString(
        line->key.count > 0 ? handle.feed->art().Translate(pack.Read(line->key), handle.language)
                            : pack.Read(line->text));
  }
  if (show.camera) {
    std::ranges::copy(ToFloats(show.camera->from), frame.camera_from);
    std::ranges::copy(ToFloats(show.camera->look), frame.camera_look);
    frame.camera_fov = ToFloat(show.camera->fov);
  }
  std::ranges::copy(ToFloats(show.fade.colour), frame.fade);
  frame.fade[3] = ToFloat(show.fade.opacity);
  frame.rain = ToFloat(show.weather.rain);
  frame.snow = ToFloat(show.weather.snow);
  frame.mist = ToFloat(show.weather.mist);
  frame.darkness = ToFloat(show.weather.darkness);
  frame.wind[0] = ToFloat(show.weather.wind.x);
  frame.wind[1] = ToFloat(show.weather.wind.y);
}

const SceneFigure& FigureAt(const Handle& handle, uint32_t index) {
  Require(index < handle.scene().figures.size(), PHALANX_ERROR_ABSENT, "there is no such figure");
  return handle.scene().figures[index];
}

std::vector<phalanx_cue> CuesOf(Handle& handle) {
  const Scene& scene = handle.scene();
  const Presentation& show = *handle.presentation;
  const Pack& pack = handle.pack();
  const auto seconds = [&](Tick tick) { return 1.0 * tick.count / pack.rate().per_second; };
  std::vector<phalanx_cue> cues;
  const auto add = [&](uint32_t kind, std::string_view text, double began, Float3 at = {},
                       float radius = 0) {
    const std::array<double, 5> facts = {began, 1.0 * kind, at[0], at[1], at[2]};
    const uint64_t id = HashBytes({reinterpret_cast<const uint8_t*>(facts.data()), sizeof facts}) ^
                        HashBytes(AsBytes(text));
    cues.push_back({handle.KeepString(text), began, kind, {at[0], at[1], at[2]}, radius, 0, id});
  };
  for (const DisplayLine& line : show.lines) {
    add(line.objective ? PHALANX_CUE_OBJECTIVE : PHALANX_CUE_MESSAGE,
        FormatLine(handle.feed->art(), handle.language, line), seconds(line.shown));
  }
  for (const SceneBlast& blast : scene.blasts)
    add(PHALANX_CUE_BLAST, "", blast.began, blast.centre, blast.radius);
  for (const auto& [clip, elapsed, began] : show.effects) {
    add(PHALANX_CUE_EFFECT, pack.Read(clip->kind), seconds(began) + ToFloat(clip->at),
        ToFloats(clip->position), ToFloat(clip->radius));
  }
  for (const auto& [clip, elapsed, began] : show.cues) {
    add(PHALANX_CUE_SOUND + static_cast<uint32_t>(clip->kind), pack.Read(clip->asset),
        seconds(began) + ToFloat(clip->at));
  }
  if (show.camera_owner) {
    const Timeline& timeline = pack.timelines.all[show.camera_owner];
    for (const HiddenPanel& hidden : pack.timelines.hidden_panels[timeline.hide_panels])
      add(PHALANX_CUE_HIDDEN_PANEL, pack.Read(hidden.panel), 0);
  }
  return cues;
}

}  // namespace
}  // namespace phalanx::c_api

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

phalanx_status phalanx_draw(phalanx_client* client, const phalanx_lens* lens,
                            phalanx_frame* frame) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(frame, "the frame");
    const SceneCamera view = LensOf(lens != nullptr ? CopyIn(lens, "the lens") : phalanx_lens{});
    const Pack& pack = handle.pack();
    Feed& own = *handle.feed;
    handle.lens = view;
    handle.presentation = &handle.presenter.Update(pack, own.script_display(), own.DrawnTime());
    handle.builder.Direct(pack, *handle.presentation);
    const Scene& scene = own.Build(handle.builder, view);
    phalanx_frame out{.figure_count = static_cast<uint32_t>(scene.figures.size()),
                      .seconds = scene.seconds,
                      .figures_version = scene.figures_version,
                      .fog_version = scene.fog.version,
                      .fog = scene.fog.columns > 0 ? scene.fog.seen.data() : nullptr,
                      .fog_columns = static_cast<uint32_t>(scene.fog.columns),
                      .fog_rows = static_cast<uint32_t>(scene.fog.rows),
                      .fog_square = scene.fog.square_size};
    AddPresentation(handle, out);
    answer.Write(out);
  });
}

phalanx_status phalanx_get_batches(phalanx_client* client, phalanx_list* batches) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_batch> answer(batches);
    const Scene& scene = handle.scene();
    std::vector<phalanx_batch> items;
    for (uint32_t figure = 0; figure < scene.figures.size(); ++figure) {
      for (uint32_t level = 0; level < kDrawLevels; ++level) {
        const auto& instances = scene.figures[figure].instances[level];
        if (instances.empty()) continue;
        items.push_back({reinterpret_cast<const phalanx_instance*>(instances.data()),
                         static_cast<uint32_t>(instances.size()), figure, level});
      }
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_figure(phalanx_client* client, uint32_t index, phalanx_figure* figure) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(figure, "the figure");
    const SceneFigure& drawn = FigureAt(handle, index);
    const Figure& mesh = *drawn.figure;
    phalanx_figure out{.vertex_count = mesh.vertices.rows(),
                       .vertices = reinterpret_cast<const uint8_t*>(mesh.vertices.data()),
                       .indices = mesh.indices.data(),
                       .texels = reinterpret_cast<const uint16_t*>(mesh.texels.data()),
                       .frame_count = mesh.frames(),
                       .height = drawn.height};
    if (drawn.texture != nullptr) {
      out.colours = drawn.texture->rgba.data();
      out.colours_width = drawn.texture->width;
      out.colours_height = drawn.texture->height;
    }
    for (size_t level = 0; level < kDrawLevels; ++level) {
      const FigureLevel& triangles = mesh.levels[std::max<size_t>(level, 1) - 1];
      out.first_index[level] = triangles.first_index;
      out.index_count[level] = triangles.indices;
    }
    std::ranges::copy(ToFloats(mesh.head[0].low), out.low);
    std::ranges::copy(ToFloats(mesh.head[0].size), out.extent);
    std::ranges::copy(drawn.sprite_frames, out.sprite_frames);
    const Scene& scene = handle.scene();
    const auto unit = std::ranges::find(scene.figure_of_unit, index) - scene.figure_of_unit.begin();
    const auto [name, hash] =
        handle.feed->art().IdentityOf(scene.pack->Read(scene.pack->units[unit].name));
    out.name = handle.KeepString(name);
    out.hash = hash;
    answer.Write(out);
  });
}

phalanx_status phalanx_get_figure_clips(phalanx_client* client, uint32_t index,
                                        phalanx_list* clips) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_figure_clip> answer(clips);
    const Figure& figure = *FigureAt(handle, index).figure;
    std::vector<phalanx_figure_clip> items;
    items.reserve(figure.clips.size());
    for (const FigureClip& clip : figure.clips)
      items.push_back({handle.KeepString(figure.Read(clip.name)), clip.first_frame, clip.frames});
    answer.Write(items);
  });
}

phalanx_status phalanx_get_projectiles(phalanx_client* client, phalanx_list* list) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_projectile> answer(list);
    const std::vector<SceneMissile>& missiles = handle.scene().missiles;
    std::vector<phalanx_projectile> items(missiles.size());
    for (size_t i = 0; i < items.size(); ++i) {
      items[i].projectile = missiles[i].def;
      items[i].id = missiles[i].id;
      std::ranges::copy(missiles[i].position, items[i].position);
      std::ranges::copy(missiles[i].velocity, items[i].velocity);
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_gates(phalanx_client* client, phalanx_list* gates) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_gate> answer(gates);
    const Scene& scene = handle.scene();
    std::vector<phalanx_gate> items(scene.gate_open.size());
    for (size_t i = 0; i < items.size(); ++i) {
      const Gate& gate = scene.pack->gates[i];
      items[i] = {{ToFloat(gate.from.x), ToFloat(gate.from.y)},
                  {ToFloat(gate.to.x), ToFloat(gate.to.y)},
                  scene.gate_open[i] != 0};
    }
    answer.Write(items);
  });
}

phalanx_status phalanx_get_cues(phalanx_client* client, phalanx_list* cues) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_cue> answer(cues);
    answer.Write(CuesOf(handle));
  });
}
