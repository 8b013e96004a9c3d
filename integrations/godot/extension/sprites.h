// Paints the sprites that stand for a figure's farthest agents. It rasterises the far mesh on the
// processor, so the sheet is ready in the frame that needs it, and the same under every renderer.

#ifndef PHALANX_GODOT_SPRITES_H_
#define PHALANX_GODOT_SPRITES_H_

#include <phalanx/client.h>

// A sheet has a row for each pose, and a column for each of 8 yaws at each of 3 tilts. Its top half
// has the plain colours and the coverage, and its bottom half the brightness of the team's colour.
enum { kCellSide = 32, kYaws = 8, kTilts = 3, kPoses = 12 };
enum { kSheetWidth = kCellSide * kYaws * kTilts, kSheetHeight = 2 * kCellSide * kPoses };

typedef struct SpriteSheet {
  uint8_t* pixels;  // RGBA, in scratch memory.
  float centre;     // The height of a cell's middle above the feet,
  float side;       // and its side, in metres.
} SpriteSheet;

SpriteSheet PaintSprites(const phalanx_figure* figure);

#endif  // PHALANX_GODOT_SPRITES_H_
