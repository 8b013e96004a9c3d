#pragma once

#include "bake/models/gltf_file.h"

namespace phalanx {

// Reads one primitive. `joints` is the size of its node's skin, or 0. Points and lines give a mesh
// with no triangles.
ModelMesh ReadGltfMesh(const GltfFile& file, const tinygltf::Primitive& primitive, size_t joints);

}  // namespace phalanx
