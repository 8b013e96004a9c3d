#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bake/models/model.h"

namespace phalanx {

// Writes a model that has no morphs, at most four joints to a vertex, and only linear tracks. An
// image is written as its name, a URI. `second_uvs`, if given, is TEXCOORD_1 of the meshes in turn.
std::vector<uint8_t> WriteGlb(const Model& model, std::span<const glm::vec2> second_uvs = {});

}  // namespace phalanx
