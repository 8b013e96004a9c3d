#pragma once

#include <string>
#include <vector>

#include "assets/figure.h"
#include "assets/pack_file.h"
#include "assets/texture.h"

namespace phalanx {

// A figure as files that other engines import, each under its file name. docs/figures.md has the
// layout. `texture` may be null.
std::vector<Asset> ExportFigure(const Figure& figure, const Texture* texture, const Pack& pack);

}  // namespace phalanx
