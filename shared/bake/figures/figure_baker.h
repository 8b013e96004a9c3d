#pragma once

#include <memory>
#include <string>
#include <vector>

#include "assets/figure.h"
#include "assets/pack_file.h"
#include "bake/models/model_settings.h"
#include "io/status.h"

namespace phalanx {

// One of the pack's clips, and the take that shows it. The take is stretched to the clip's length.
struct FigureClipSource {
  std::string name;
  double seconds = 0;
  int frame_rate = 30;
  Take take;
};

// Bakes a character's meshes, their levels and their animation texture. Gives the asset
// "figures/NAME", and then its texture if it has one.
absl::StatusOr<std::vector<Asset>> BakeFigure(const Character& character,
                                              const std::vector<FigureClipSource>& clips);

}  // namespace phalanx
