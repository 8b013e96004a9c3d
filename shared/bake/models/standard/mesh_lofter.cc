#include "bake/models/standard/mesh_lofter.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace phalanx::standard {

void MeshLofter::Add(int joint, Paint paint, int sides, const std::vector<Ring>& rings) {
  ModelMesh& mesh = meshes_[paint.team ? 1 : 0];
  const glm::dvec3 srgb(paint.rgb >> 16, paint.rgb >> 8 & 255, paint.rgb & 255);
  const glm::vec3 colour(glm::pow(srgb / 255.0, glm::dvec3(2.2)));
  const auto add_vertex = [&](const Ring& ring, glm::dvec3 position) {
    ModelVertex& vertex =
        mesh.vertices.emplace_back(ModelVertex{.position = position, .colour = colour});
    vertex.joints = {static_cast<uint16_t>(ring.joint >= 0 ? ring.joint : joint),
                     static_cast<uint16_t>(std::max(ring.half, 0))};
    vertex.weights = {ring.half >= 0 ? 0.5F : 1.0F, ring.half >= 0 ? 0.5F : 0.0F};
    return static_cast<uint32_t>(mesh.vertices.size() - 1);
  };
  const glm::dvec3 axis = glm::normalize(rings.back().centre - rings.front().centre);
  const glm::dvec3 sideways = std::abs(axis.y) > 0.7 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);

  std::vector<uint32_t> last;
  const auto join = [&](const std::vector<uint32_t>& next) {
    for (size_t i = 0; i < last.size(); ++i) {
      const size_t j = (i + 1) % last.size();
      if (last[i] != last[j]) mesh.indices.insert(mesh.indices.end(), {last[i], last[j], next[j]});
      if (next[i] != next[j]) mesh.indices.insert(mesh.indices.end(), {last[i], next[j], next[i]});
    }
    last = next;
  };
  const auto close = [&](const Ring& ring) {
    join(std::vector(sides, add_vertex(ring, ring.centre)));
  };
  if (rings.front().width > 0) close(rings.front());
  for (size_t r = 0; r < rings.size(); ++r) {
    const Ring& ring = rings[r];
    if (ring.width == 0) {
      close(ring);
      continue;
    }
    const glm::dvec3 along = glm::normalize(rings[std::min(r + 1, rings.size() - 1)].centre -
                                            rings[std::max<size_t>(r, 1) - 1].centre);
    const glm::dvec3 v = glm::normalize(glm::cross(along, sideways));
    const glm::dvec3 u = glm::cross(v, along);
    std::vector<uint32_t> next(sides);
    for (int i = 0; i < sides; ++i) {
      const double angle = 2 * std::numbers::pi * i / sides;
      next[i] =
          add_vertex(ring, ring.centre + u * ring.width * std::cos(angle) +
                               v * (ring.depth > 0 ? ring.depth : ring.width) * std::sin(angle));
    }
    join(next);
  }
  if (rings.back().width > 0) close(rings.back());
}

void MeshLofter::AddPair(int joint, int to_right, Paint paint, int sides, std::vector<Ring> rings) {
  Add(joint, paint, sides, rings);
  for (Ring& ring : rings) {
    ring.centre.y = -ring.centre.y;
    if (ring.joint >= 0) ring.joint += to_right;
    if (ring.half >= 0) ring.half += to_right;
  }
  Add(joint + to_right, paint, sides, rings);
}

void MeshLofter::AddBall(int joint, Paint paint, glm::dvec3 centre, double radius, int sides) {
  const glm::dvec3 up(0, 0, radius);
  Add(joint, paint, sides,
      {{centre - up, 0},
       {centre - up * 0.5, radius * 0.9},
       {centre + up * 0.5, radius * 0.9},
       {centre + up, 0}});
}

std::vector<ModelMesh> MeshLofter::Finish() {
  for (ModelMesh& mesh : meshes_) mesh.ComputeNormals();
  return std::move(meshes_);
}

}  // namespace phalanx::standard
