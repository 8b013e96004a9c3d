#pragma once

#include "math/vector.h"

namespace phalanx {

// The circle of ground that a client is looking at.
struct Camera {
  Vec2 centre;
  Fixed radius = 16000_fx;  // By default, any whole map.
};

}  // namespace phalanx
