#pragma once

#include <cstdint>
#include <vector>

#include "bake/models/model.h"

namespace phalanx::standard {

struct Paint {
  uint32_t rgb;       // sRGB.
  bool team = false;  // The team's colour tints it.
};

// A cross-section of a shape.
struct Ring {
  glm::dvec3 centre;  // In the rest pose.
  double width;       // Half of it, from side to side; or, for a shape that runs sideways, in X.
  double depth = 0;   // Half of the other measure; 0 for a circle.
  int joint = -1;     // Overrides the shape's joint, unless -1.
  int half = -1;      // A second joint with half of the skin weight, or -1.
};

// Builds meshes of closed shapes by lofting a surface over cross-section rings.
class MeshLofter {
 public:
  void Add(int joint, Paint paint, int sides, const std::vector<Ring>& rings);

  // Adds a shape on the left and its mirror image on the right, whose joint indices are greater by
  // `to_right`.
  void AddPair(int joint, int to_right, Paint paint, int sides, std::vector<Ring> rings);

  void AddBall(int joint, Paint paint, glm::dvec3 centre, double radius, int sides = 6);

  std::vector<ModelMesh> Finish();

 private:
  std::vector<ModelMesh> meshes_ = {{.material = "body"}, {.material = "team"}};
};

}  // namespace phalanx::standard
