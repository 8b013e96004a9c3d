// Checks of what a client gives an engine to draw.

#include "checks.h"

static phalanx_list* Batches(void) {
  phalanx_list* list = LIST(phalanx_batch);
  OK(phalanx_get_batches(client, list));
  return list;
}

const phalanx_instance* FindInstance(const char* unit, uint8_t flags) {
  const phalanx_list* list = Batches();
  for (uint32_t i = 0; i < list->count; ++i) {
    const phalanx_batch* batch = (const phalanx_batch*)list->items + i;
    for (const phalanx_instance* one = batch->instances; one < batch->instances + batch->count;
         ++one) {
      if (SAME(NameOf("units", one->unit), unit) && (one->flags & flags) == flags) return one;
    }
  }
  return NULL;
}

static void CheckFigure(const phalanx_figure* figure, uint32_t level) {
  CHECK(figure->vertex_count > 0 && figure->frame_count > 0 && NEAR(figure->height, 1.8, 0.8));
  CHECK(figure->index_count[level] > 0 && figure->index_count[level] % 3 == 0);
  for (uint32_t i = 0; i < figure->index_count[level]; ++i)
    CHECK(figure->indices[figure->first_index[level] + i] < figure->vertex_count);
  uint32_t vertex_bits = 0, texel_bits = 0;
  for (uint32_t i = 0; i < 12 * figure->vertex_count; ++i) vertex_bits |= figure->vertices[i];
  for (uint32_t i = 0; i < 4 * figure->vertex_count * figure->frame_count; ++i)
    texel_bits |= figure->texels[i];
  CHECK(vertex_bits != 0 && texel_bits != 0);
  CHECK((figure->colours != NULL) == (figure->colours_width * figure->colours_height > 0));
  CHECK(figure->low[2] < 0.5 && figure->low[2] + figure->extent[2] > 1);
  for (int i = 0; i < 12; ++i) CHECK(figure->sprite_frames[i] < figure->frame_count);
}

static uint32_t LevelAt(const float* position) {
  const double metres = hypot(position[0] - 20, position[1] - 40);
  if (metres < 10) return PHALANX_NEAR;
  if (metres < 28) return PHALANX_MIDDLE;
  return metres < 51 ? PHALANX_FAR : PHALANX_SPRITE;
}

void CheckAgents(void) {
  UNTIL(FindInstance("butt", PHALANX_TRANSLUCENT) != NULL &&
        FindInstance("butt", PHALANX_TRANSLUCENT)->ice > 0 && FindInstance("archer", 0) != NULL);
  phalanx_lens* lens = SIZED(phalanx_lens);
  memset(lens->view_projection, 0, sizeof lens->view_projection);
  memcpy(lens->eye, (float[]){20, 40, 2}, sizeof lens->eye);
  lens->near_distance = 10;
  lens->middle_distance = 28;
  lens->far_distance = 51;
  OK(phalanx_draw(client, lens, SIZED(phalanx_frame)));

  uint32_t by_team[2] = {0, 0}, levels = 0;
  const phalanx_list* list = Batches();
  for (uint32_t i = 0; i < list->count; ++i) {
    const phalanx_batch* batch = (const phalanx_batch*)list->items + i;
    phalanx_figure* figure = SIZED(phalanx_figure);
    CHECK(batch->figure < frame.figure_count);
    OK(phalanx_get_figure(client, batch->figure, figure));
    CheckFigure(figure, batch->level);
    levels |= 1U << batch->level;
    for (const phalanx_instance* one = batch->instances; one < batch->instances + batch->count;
         ++one) {
      CHECK(one->team < 2 && one->health > 200 && one->frames[0] < figure->frame_count);
      CHECK(one->dissolve == 0 && one->fire == 0 && one->poison == 0);
      CHECK(one->team == 1 || one->glow == 0);
      CHECK(one->weights[1] == 0 || one->frames[2] < figure->frame_count);
      CHECK((one->flags & PHALANX_HERO) != 0 || batch->level == LevelAt(one->position));
      if (AT(one->position, 60, 10, 2)) CHECK(one->yaw == 16384);
      if (SAME(NameOf("units", one->unit), "archer")) CHECK(one->squad == 0 || one->squad == 65535);
      ++by_team[one->team];
    }
  }
  CHECK(by_team[0] == 9 && by_team[1] == 1 && levels == 15);
}

static const phalanx_projectile* FirstProjectile(void) {
  phalanx_list* list = LIST(phalanx_projectile);
  OK(phalanx_get_projectiles(client, list));
  return list->count > 0 ? list->items : NULL;
}

void CheckProjectiles(void) {
  UNTIL(FirstProjectile() != NULL);
  const phalanx_projectile* arrow = FirstProjectile();
  CHECK(SAME(NameOf("projectiles", arrow->projectile), "arrow") && arrow->velocity[0] > 5);
  CHECK(NEAR(arrow->position[0], 33, 20) && NEAR(arrow->position[1], 40, 10));
}

static const phalanx_cue* FindCue(uint32_t kind, const char* text) {
  phalanx_list* list = LIST(phalanx_cue);
  OK(phalanx_get_cues(client, list));
  for (uint32_t i = 0; i < list->count; ++i) {
    const phalanx_cue* cue = (const phalanx_cue*)list->items + i;
    if (cue->kind == kind && SAME(cue->text, text)) return cue;
  }
  return NULL;
}

static uint8_t FogAt(float x, float y) {
  const uint32_t column = (uint32_t)(x / frame.fog_square), row = (uint32_t)(y / frame.fog_square);
  CHECK(column < frame.fog_columns && row < frame.fog_rows);
  return frame.fog[row * frame.fog_columns + column];
}

void CheckPresentation(void) {
  UNTIL(FindCue(PHALANX_CUE_BLAST, "") != NULL && frame.can_skip);
  CHECK(FindCue(PHALANX_CUE_BLAST, "")->radius == 9);
  CHECK(FindCue(PHALANX_CUE_MESSAGE, "Welcome") &&
        FindCue(PHALANX_CUE_OBJECTIVE, "Hold the postern"));
  CHECK(FindCue(PHALANX_CUE_SOUND, "horn") && FindCue(PHALANX_CUE_VIDEO, "intro"));
  CHECK(FindCue(PHALANX_CUE_ANIMATION, "banner"));
  const phalanx_cue* smoke = FindCue(PHALANX_CUE_EFFECT, "smoke");
  CHECK(smoke != NULL && AT(smoke->position, 7, 8, 9) && smoke->radius == 5 && smoke->began < 0.1);

  CHECK(frame.seconds > smoke->began && frame.seconds < standing.tick / 30.0 + 1);
  CHECK(frame.figures_version > 0 && frame.fog_version > 0);
  CHECK(FogAt(20, 40) == 255 && FogAt(230, 40) == 0 && SAME(frame.subtitle, "The yard"));
  CHECK(AT(frame.camera_from, 1, 2, 3) && AT(frame.camera_look, 4, 5, 6) && frame.camera_fov == 40);
  CHECK(frame.fade[0] == 0.25 && frame.fade[1] == 0.75 && frame.fade[2] == 1 &&
        frame.fade[3] == 0.5);
  CHECK(frame.rain == 0.125 && frame.snow == 0.25 && frame.mist == 0.5 && frame.darkness == 0.75);
  CHECK(frame.wind[0] == 3 && frame.wind[1] == -4);

  OK(phalanx_skip(client));
  UNTIL(frame.camera_fov == 0 && !frame.can_skip);
}
