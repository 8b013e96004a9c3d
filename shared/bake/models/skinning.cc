#include "bake/models/skinning.h"

namespace phalanx {

void PoseMesh(const Model& model, const ModelMesh& mesh, const NodePoses& poses,
              std::vector<PosedVertex>& posed) {
  std::vector<glm::mat4> palette;
  if (mesh.skin >= 0) {
    const ModelSkin& skin = model.skins[mesh.skin];
    palette.reserve(skin.joints.size());
    for (size_t i = 0; i < skin.joints.size(); ++i)
      palette.emplace_back(poses.matrices[skin.joints[i]] * skin.inverse_binds[i]);
  }
  const glm::mat4 rigid = mesh.skin >= 0 ? glm::mat4(0) : glm::mat4(poses.matrices[mesh.node]);
  for (size_t v = 0; v < mesh.vertices.size(); ++v) {
    const ModelVertex& vertex = mesh.vertices[v];
    glm::vec3 position = vertex.position;
    glm::vec3 normal = vertex.normal;
    for (size_t m = 0; m < mesh.morphs.size(); ++m) {
      const auto weight = static_cast<float>(poses.morph_weights[mesh.node][m]);
      position += weight * mesh.morphs[m].positions[v];
      normal += weight * mesh.morphs[m].normals[v];
    }
    glm::mat4 matrix = rigid;
    for (size_t k = 0; k < ModelVertex::kInfluences; ++k) {
      if (vertex.weights[k] > 0) matrix += palette[vertex.joints[k]] * vertex.weights[k];
    }
    // The cofactor matrix transforms a normal correctly under any scale, even a scale of zero.
    const glm::mat3 m(matrix);
    const glm::mat3 cofactors(glm::cross(m[1], m[2]), glm::cross(m[2], m[0]),
                              glm::cross(m[0], m[1]));
    const float side = glm::dot(m[0], cofactors[0]) < 0 ? -1 : 1;
    posed.push_back({glm::vec3(matrix * glm::vec4(position, 1)), cofactors * normal * side});
  }
}

}  // namespace phalanx
