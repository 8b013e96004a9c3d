#pragma once

#include <memory>
#include <vector>

#include "bake/models/model.h"

namespace phalanx {

struct RigSettings {
  double scale = 1;  // Metres in one of the file's units.
  double turn = 0;   // Radians, anticlockwise, that bring the model to face ahead.
  int root = 0;      // The node whose travel is the root motion.
};

// A model as a character: in metres, with a root, a left and a right.
struct Rig {
  Rig(std::shared_ptr<const Model> source, RigSettings settings);

  std::shared_ptr<const Model> model;
  glm::dmat4 base;               // From the model's space to metres.
  std::vector<glm::dmat4> rest;  // Of each node, in metres.
  int root;

  // Such a root is a marker of where the character stands and how it faces. Any other is the hips,
  // which bob and sway on top of the travel.
  bool root_is_on_ground;

  // Each node's counterpart on the other side: itself in the middle, and -1 for what only rides on
  // its parent, as a sword does.
  std::vector<int> twins;

  // The left one of the pair of joints that shows which way the hips face; or -1.
  int left_hip = -1;
};

}  // namespace phalanx
