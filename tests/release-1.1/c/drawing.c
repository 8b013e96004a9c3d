// Checks of picking, of what an engine needs for its own meshes, and of cutscenes.

#include "match.h"

void CheckPicking(void) {
  // From above, the picture spans x and y from 0 to 100.
  phalanx_lens* lens = SIZED(phalanx_lens);
  const float above[16] = {0.02F, 0, 0, 0, 0, 0.02F, 0, 0, 0, 0, 0, 0, -1, -1, 0, 1};
  memcpy(lens->view_projection, above, sizeof above);
  OK(phalanx_draw(client, lens, SIZED(phalanx_frame)));
  GET(phalanx_instance, boxed, phalanx_pick_box, client, -0.2F, -0.3F, 0, -0.1F);
  CHECK(boxed_count == 1 && boxed->team == 1 && AT(boxed->position, 45, 40, 2));

  phalanx_pick* pick = SIZED(phalanx_pick);
  OK(phalanx_pick_ray(client, (float[]){45, 40, 30}, (float[]){0, 0, -1}, pick));
  CHECK(pick->instance.agent == boxed->agent && pick->hits_ground && AT(pick->ground, 45, 40, 2));
  OK(phalanx_pick_ray(client, (float[]){45, 40, 30}, (float[]){0, 0, 1}, pick));
  CHECK(pick->instance.agent == PHALANX_NONE && !pick->hits_ground);

  phalanx_agent* agent = SIZED(phalanx_agent);
  OK(phalanx_get_agent(client, boxed->agent, agent));
  CHECK(agent->instance.agent == boxed->agent && agent->level == PHALANX_FAR);
  CHECK(NEAR(agent->velocity[0], 0, 0.1) && NEAR(agent->velocity[1], 0, 0.1));
  CHECK(NEAR(agent->weights[0] + agent->weights[1] + agent->weights[2], 1, 0.001));
  CHECK(strstr(NameOf("clips", agent->clips[0]), "idle") != NULL);
  CHECK(agent->times[0] >= 0 && agent->times[0] < 10);
  GET(phalanx_agent, nearest, phalanx_get_agents, client, PHALANX_MIDDLE);
  CHECK(nearest_count <= 1 && (nearest_count == 0 || nearest->level == PHALANX_NEAR));
}

void CheckFigures(void) {
  GET(phalanx_batch, batches, phalanx_get_batches, client);
  phalanx_figure* figure = SIZED(phalanx_figure);
  CHECK(batches_count > 0);
  OK(phalanx_get_figure(client, batches->figure, figure));
  CHECK(*figure->name != 0 && figure->hash != 0 && sizeof(phalanx_vertex) == 12);
  uint32_t tinted = 0, coloured = 0;
  for (uint32_t i = 0; i < figure->vertex_count; ++i) {
    const phalanx_vertex* vertex = (const phalanx_vertex*)figure->vertices + i;
    tinted += vertex->team == 255;
    coloured += vertex->colour[0] > 0;
    if (figure->colours == NULL)
      CHECK(vertex->textured == 0 && vertex->alpha_cutoff == 0 && vertex->uv[0] == 0);
  }
  CHECK(tinted > 0 && tinted < figure->vertex_count && coloured > 0);
  GET(phalanx_figure_clip, clips, phalanx_get_figure_clips, client, batches->figure);
  uint32_t frames = 0;
  for (const phalanx_figure_clip* clip = clips; clip < clips + clips_count; ++clip) {
    CHECK(*clip->name != 0);
    if (clip->first_frame >= frames) frames = clip->first_frame + clip->frame_count;
  }
  CHECK(frames == figure->frame_count);
}

// With an id of 0, any.
static const phalanx_projectile* Arrow(uint64_t id) {
  GET(phalanx_projectile, arrows, phalanx_get_projectiles, client);
  for (const phalanx_projectile* one = arrows; one < arrows + arrows_count; ++one) {
    if (id == 0 || one->id == id) return one;
  }
  return NULL;
}

static const phalanx_instance* Drawn(uint8_t team, uint8_t flags) {
  GET(phalanx_batch, batches, phalanx_get_batches, client);
  for (const phalanx_batch* batch = batches; batch < batches + batches_count; ++batch) {
    for (uint32_t i = 0; i < batch->count; ++i) {
      const phalanx_instance* one = batch->instances + i;
      if (one->team == team && (one->flags & flags) == flags) return one;
    }
  }
  return NULL;
}

void CheckArrowsAndBodies(void) {
  const phalanx_argument stance[] = {{"squad", 0}, {"stance", PHALANX_STANCE_AGGRESSIVE}};
  OK(phalanx_order(client, "stance", stance, 2, NULL));
  PLAY_UNTIL(Arrow(0) != NULL);
  const phalanx_projectile arrow = *Arrow(0);
  Poll();
  CHECK(Arrow(arrow.id) != NULL && Arrow(arrow.id)->position[0] > arrow.position[0]);
  PLAY_UNTIL(Drawn(1, 0)->health == 0);
  const uint32_t died = standing.tick;
  PLAY_UNTIL(standing.tick > died + 300);
  CHECK(Drawn(1, 0) != NULL && AT(Drawn(1, 0)->position, 45, 40, 2));
}

static const phalanx_cue* Cue(uint32_t kind) {
  GET(phalanx_cue, cues, phalanx_get_cues, client);
  for (const phalanx_cue* cue = cues; cue < cues + cues_count; ++cue) {
    if (cue->kind == kind) return cue;
  }
  return NULL;
}

static const phalanx_asset* WantedAsset(void) {
  GET(phalanx_asset, assets, phalanx_get_assets, client);
  return assets_count > 0 ? assets : NULL;
}

void CheckCutscene(void) {
  Act(kPageant, NULL, 0);
  PLAY_UNTIL(frame.fade[3] == 1 && Cue(PHALANX_CUE_MESSAGE) != NULL);
  CHECK(SAME(WantedAsset()->name, "horn") && WantedAsset()->kind == PHALANX_CUE_SOUND);
  const uint64_t message = Cue(PHALANX_CUE_MESSAGE)->id;
  OK(phalanx_asset_loaded(client, PHALANX_CUE_SOUND, "horn"));
  PLAY_UNTIL(frame.fade[3] == 0 && Drawn(0, PHALANX_ACTOR) != NULL);
  CHECK(WantedAsset() == NULL && Drawn(0, PHALANX_ACTOR)->agent == PHALANX_NONE);
  CHECK(Cue(PHALANX_CUE_MESSAGE)->id == message && Cue(PHALANX_CUE_SOUND)->id != message);
  CHECK(SAME(Cue(PHALANX_CUE_HIDDEN_PANEL)->text, "minimap"));

  GET(phalanx_portrait, portrait, phalanx_get_portraits, client);
  CHECK(portrait_count == 1 && SAME(portrait->text, "Look!") && portrait->instance.team == 1);
  CHECK(portrait->began == Cue(PHALANX_CUE_MESSAGE)->began &&
        portrait->figure < frame.figure_count);
  CHECK(NEAR(portrait->camera_from[0], 0, 0.01) && portrait->camera_from[1] > 1);
  CHECK(NEAR(portrait->camera_look[2], 1.7, 0.8) && portrait->camera_fov > 0);
  OK(phalanx_skip(client));
  PLAY_UNTIL(frame.camera_fov == 0);
  GET(phalanx_marker, marker, phalanx_get_markers, client);
  CHECK(marker_count == 1 && marker->id == 3 && !marker->on_agent);
  CHECK(AT(marker->position, 40, 50, 2));
}
