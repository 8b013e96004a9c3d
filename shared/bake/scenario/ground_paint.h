#pragma once

#include <string>

#include "bake/bind/binder.h"
#include "bake/read/raster.h"
#include "sim/content/pack.h"

namespace phalanx {

// The terrain table's letters, in capitals. Reports those that are not one character of their own.
std::string GroundLetters(const Pack& pack, const Binder& binder, Diagnostics& diagnostics);

// Paints the pack's cells by the letters of its grid.
void PaintByLetters(const Raster<uint8_t>& grid, Pack& pack);

// Paints them by an image, which is stretched over the whole map. A pixel counts as the nearest of
// the terrain table's colours, so that soft edges do no harm. White, black and transparent paint
// nothing.
void PaintByColours(const Raster<Colour>& image, Pack& pack);

}  // namespace phalanx
