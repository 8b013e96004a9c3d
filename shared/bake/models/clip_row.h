#pragma once

#include "bake/models/take.h"
#include "bake/read/source.h"

namespace phalanx {

// A take's length and root motion, as a row of the table `clips` that a designer might have
// written. The curve keeps only the keys that it needs to stay within a millimetre.
SourceNode ClipRowOf(const Take& take, const std::string& name, const Place& place);

}  // namespace phalanx
