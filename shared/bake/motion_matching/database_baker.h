#pragma once

#include "bake/bind/binder.h"
#include "bake/models/model_library.h"
#include "sim/content/pack.h"

namespace phalanx {

// Samples, measures and indexes every pose database of a pack whose rows have been bound. Mirrored
// clips are added to the pack.
void BakePoseDatabases(ModelLibrary& models, const Binder& binder, Pack& pack,
                       Diagnostics& diagnostics);

}  // namespace phalanx
