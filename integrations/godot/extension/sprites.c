#include "sprites.h"

#include <math.h>
#include <stddef.h>

#include "scratch.h"

static const float kTiltStep = 0.45F;  // Radians, as in sprite.gdshader.

// A vertex in a cell's pixels.
typedef struct Corner {
  float x, y, nearness, shade;
} Corner;

typedef struct Cell {
  const phalanx_figure* figure;
  uint8_t* pixels;  // Its top left.
  float nearness[kCellSide][kCellSide];
} Cell;

static float Clamp(float value, float low, float high) {
  return value < low ? low : value > high ? high : value;
}

static void Project(const phalanx_figure* figure, const SpriteSheet* sheet, int pose, int column,
                    Corner* corners) {
  const int tilt_index = column / kYaws;
  const float yaw = (float)(column % kYaws) * 6.2831853F / (float)kYaws;
  const float tilt = ((float)tilt_index + 0.5F) * kTiltStep;
  const float turn[] = {cosf(yaw), sinf(yaw), cosf(tilt), sinf(tilt)};
  const float scale = (float)kCellSide / sheet->side;
  const uint16_t* texel =
      figure->texels + (size_t)figure->sprite_frames[pose] * figure->vertex_count * 4;
  for (uint32_t i = 0; i < figure->vertex_count; ++i, texel += 4) {
    float at[3];
    for (int axis = 0; axis < 3; ++axis)
      at[axis] = figure->low[axis] + figure->extent[axis] * (float)texel[axis] / 65535;
    // It is seen from the south.
    const float east = at[0] * turn[0] - at[1] * turn[1];
    const float north = at[0] * turn[1] + at[1] * turn[0];
    const float up = at[2] - sheet->centre;
    corners[i] = (Corner){(float)kCellSide / 2 + east * scale,
                          (float)kCellSide / 2 - (up * turn[2] + north * turn[3]) * scale,
                          up * turn[3] - north * turn[2], Clamp(0.7F + 0.2F * at[2], 0.7F, 1)};
  }
}

static void PaintPixel(Cell* cell, int x, int y, const uint32_t* indices, const float* shares,
                       Corner at) {
  const phalanx_figure* figure = cell->figure;
  const phalanx_vertex* vertices = (const phalanx_vertex*)figure->vertices;
  const phalanx_vertex* vertex = &vertices[indices[0]];
  float colour[3] = {vertex->colour[0], vertex->colour[1], vertex->colour[2]};
  if (figure->colours != NULL) {
    float uv[2] = {0};
    for (int i = 0; i < 3; ++i) {
      uv[0] += shares[i] * (float)vertices[indices[i]].uv[0];
      uv[1] += shares[i] * (float)vertices[indices[i]].uv[1];
    }
    const size_t column = (size_t)(Clamp(uv[0] / 65535, 0, 1) * (float)(figure->colours_width - 1));
    const size_t row = (size_t)(Clamp(uv[1] / 65535, 0, 1) * (float)(figure->colours_height - 1));
    const uint8_t* texel = figure->colours + (row * figure->colours_width + column) * 4;
    if (texel[3] < vertex->alpha_cutoff) return;
    for (int i = 0; i < 3 && vertex->textured; ++i) colour[i] *= (float)texel[i] / 255;
  }
  cell->nearness[y][x] = at.nearness;
  uint8_t* plain = cell->pixels + ((size_t)y * kSheetWidth + (size_t)x) * 4;
  uint8_t* dyed = plain + (size_t)kSheetWidth * kSheetHeight * 2;
  const float brightness = (0.3F * colour[0] + 0.59F * colour[1] + 0.11F * colour[2]) / 255;
  for (int i = 0; i < 3; ++i) plain[i] = vertex->team ? 0 : (uint8_t)(colour[i] * at.shade);
  plain[3] = 255;
  dyed[0] = vertex->team ? (uint8_t)(255 * at.shade * sqrtf(0.08F + 0.68F * brightness)) : 0;
}

static float Cross(const Corner* a, const Corner* b, float x, float y) {
  return (b->x - a->x) * (y - a->y) - (b->y - a->y) * (x - a->x);
}

// A cell's outermost pixels stay empty, so that filtering does not reach its neighbours.
static int ToPixel(float coordinate) { return (int)Clamp(coordinate, 1, kCellSide - 2); }

static void PaintTriangle(Cell* cell, const Corner* corners, const uint32_t* indices) {
  const Corner* a = &corners[indices[0]];
  const Corner* b = &corners[indices[1]];
  const Corner* c = &corners[indices[2]];
  const float area = Cross(a, b, c->x, c->y);
  if (!(area < 0)) return;  // It faces away.
  const int left = ToPixel(fminf(a->x, fminf(b->x, c->x)));
  const int right = ToPixel(fmaxf(a->x, fmaxf(b->x, c->x)));
  const int bottom = ToPixel(fmaxf(a->y, fmaxf(b->y, c->y)));
  for (int y = ToPixel(fminf(a->y, fminf(b->y, c->y))); y <= bottom; ++y) {
    for (int x = left; x <= right; ++x) {
      Corner at = {.x = (float)x + 0.5F, .y = (float)y + 0.5F, .shade = a->shade};
      const float shares[] = {Cross(b, c, at.x, at.y) / area, Cross(c, a, at.x, at.y) / area,
                              Cross(a, b, at.x, at.y) / area};
      if (shares[0] < 0 || shares[1] < 0 || shares[2] < 0) continue;
      at.nearness = shares[0] * a->nearness + shares[1] * b->nearness + shares[2] * c->nearness;
      if (at.nearness > cell->nearness[y][x]) PaintPixel(cell, x, y, indices, shares, at);
    }
  }
}

SpriteSheet PaintSprites(const phalanx_figure* figure) {
  const float height = fmaxf(figure->height, 0.5F);
  const SpriteSheet sheet = {Scratch((size_t)kSheetWidth * kSheetHeight * 4), height / 2,
                             fmaxf(height * 1.4F, fminf(figure->extent[1], height * 2.5F))};
  Corner* corners = Scratch(figure->vertex_count * sizeof *corners);
  const uint32_t* indices = figure->indices + figure->first_index[PHALANX_SPRITE];
  Cell cell = {.figure = figure};
  for (int pose = 0; pose < kPoses; ++pose) {
    for (int column = 0; column < kYaws * kTilts; ++column) {
      cell.pixels = sheet.pixels + (size_t)(pose * kSheetWidth + column) * kCellSide * 4;
      for (int i = 0; i < kCellSide * kCellSide; ++i)
        cell.nearness[i / kCellSide][i % kCellSide] = -INFINITY;
      Project(figure, &sheet, pose, column, corners);
      for (uint32_t i = 0; i + 2 < figure->index_count[PHALANX_SPRITE]; i += 3)
        PaintTriangle(&cell, corners, indices + i);
    }
  }
  return sheet;
}
