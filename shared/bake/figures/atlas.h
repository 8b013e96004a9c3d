#pragma once

#include <vector>

#include "assets/texture.h"
#include "bake/models/model_settings.h"
#include "io/status.h"

namespace phalanx {

// A mesh with its UVs in an atlas. Its vertices are the mesh's own, and then copies of those that
// need more than one UV there.
struct PlacedMesh {
  std::vector<glm::vec2> uvs;       // For each of those vertices.
  std::vector<uint32_t> originals;  // For each copy, the mesh's vertex that it repeats.
  std::vector<uint32_t> indices;
};

// A character's base-colour images in one texture, so that it is drawn in one call.
class Atlas {
 public:
  static absl::StatusOr<Atlas> Of(const Character& character);

  // Empty if no kept mesh has an image.
  const Texture& texture() const { return texture_; }

  PlacedMesh Place(const ModelMesh& mesh) const;

 private:
  std::vector<int> images_;  // In the order of their cells, which make a square.
  uint32_t across_ = 1;
  Texture texture_;
};

}  // namespace phalanx
