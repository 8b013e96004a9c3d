#pragma once

#include "bake/models/model_library.h"
#include "sim/content/pack.h"

namespace phalanx {

// Gives each matcher whose channels read bones the poses of every clip that its agents can show:
// those of its databases, which must have been sampled, and its units' montages.
void BakeShownClips(const ModelLibrary& models, Pack& pack);

}  // namespace phalanx
