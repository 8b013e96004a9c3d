#pragma once

#include <string>

#include "sim/core/state.h"

namespace phalanx {

// The watched agent's search on the last tick, as a table for each database: the query, and the
// playing pose and the best candidates with the cost of each channel. Empty if it made none.
std::string DescribePoseSearch(const State& state);

}  // namespace phalanx
