#pragma once

#include <vector>

#include "bake/models/take.h"

namespace phalanx {

struct PosedVertex {
  glm::vec3 position;
  glm::vec3 normal;  // Not normalised.
};

// Applies morph targets and then linear blend skinning, or the node's transform if the mesh has no
// skin. Appends each vertex to `posed`.
void PoseMesh(const Model& model, const ModelMesh& mesh, const NodePoses& poses,
              std::vector<PosedVertex>& posed);

}  // namespace phalanx
