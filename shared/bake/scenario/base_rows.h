#pragma once

#include <cstddef>
#include <vector>

#include "bake/read/diagnostics.h"
#include "bake/read/source.h"

namespace phalanx {

// A row of a table, and the row that its `base` cell names.
struct Inheritance {
  size_t row;
  size_t base;
  size_t cells = 0;  // How many it inherited. They come first in the row.
};

// Gives each row of a table that names a `base` the cells of that row which it lacks, and removes
// the `base` cells. Returns who inherited from whom, each base before its heirs.
std::vector<Inheritance> InheritFromBases(SourceNode& table, uint32_t rules,
                                          Diagnostics& diagnostics);

}  // namespace phalanx
