#pragma once

#include "sim/core/pack_check.h"

namespace phalanx {

// Checks a pack's script, areas and timelines.
void CheckScript(PackCheck& check);

}  // namespace phalanx
