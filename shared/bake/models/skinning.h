#pragma once

#include <vector>

#include "bake/models/take.h"

namespace phalanx {

struct PosedVertex {
  glm::vec3 position;
  glm::vec3 normal;  // Of any length.
};

// Morphs a mesh and moves it with its skin or its node. Appends each vertex to `posed`.
void PoseMesh(const Model& model, const ModelMesh& mesh, const NodePoses& poses,
              std::vector<PosedVertex>& posed);

}  // namespace phalanx
