#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/animation/motion_matching/features.h"

namespace phalanx {

// What each channel reads in one pose; none where the clip has nobody in the channel's role.
using PoseReadings = std::vector<std::optional<Vec3>>;

// Normalises a schema's features. The scales centre each feature, make each channel count by its
// weight and not by its unit, and use as much of 16 bits as the search allows.
void ScaleFeatures(std::span<const PoseReadings> poses, PoseSchema& schema, Pack& pack);

}  // namespace phalanx
