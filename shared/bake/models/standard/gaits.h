#pragma once

#include <vector>

#include "bake/models/standard/puppet.h"

namespace phalanx::standard {

// A run on the flat of two steps in 0.8 s, with heels down at 0.1 s and 0.5 s. `speed` is in the
// puppet's own metres.
Motion Run(const Stance& guard, double speed);

Motion Gallop(const Stance& guard);

// Walks, runs, starts, stops and turns for a pose database, for a figure of that size.
std::vector<Motion> Locomotion(const Stance& guard, double size);

}  // namespace phalanx::standard
