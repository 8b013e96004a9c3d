#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/models/model.h"

namespace phalanx {

// Writes a model that has no images or morphs, at most four joints to a vertex, and only linear
// tracks. `second_uvs`, if given, becomes TEXCOORD_1 of the first mesh.
std::vector<uint8_t> WriteGlb(const Model& model, std::span<const glm::vec2> second_uvs = {});

}  // namespace phalanx
