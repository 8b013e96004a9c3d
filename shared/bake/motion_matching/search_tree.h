#pragma once

#include "sim/content/pack.h"

namespace phalanx {

// Gives a database, which has its runs and features, its principal components if it searches by
// them, and the order of its tree.
void BuildSearchTree(PoseDatabase& database, Pack& pack);

}  // namespace phalanx
