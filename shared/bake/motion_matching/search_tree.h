#pragma once

#include "sim/content/pack.h"

namespace phalanx {

// Builds the search index of a database whose runs and features are baked: its principal
// components, if it searches by them, and the order of its poses in the KD-tree.
void BuildSearchTree(PoseDatabase& database, Pack& pack);

}  // namespace phalanx
