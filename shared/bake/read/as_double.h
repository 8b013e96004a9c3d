#pragma once

#include "math/fixed.h"

namespace phalanx {

// Exact. It is for the baker and the tools, as the simulation has no floating point.
inline double AsDouble(Fixed value) { return static_cast<double>(value.raw) / Fixed::kOne; }

}  // namespace phalanx
