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

  // A root on the ground marks where the character stands and how it faces. Any other root is the
  // hips, which bob and sway on top of the root motion.
  bool root_is_on_ground;

  // Each node's mirror counterpart: the node itself on the centre line, and -1 for an attachment
  // that only follows its parent, such as a sword.
  std::vector<int> mirror_nodes;

  // The left joint of the pair from which the hips' facing is measured; or -1.
  int left_hip = -1;
};

}  // namespace phalanx
