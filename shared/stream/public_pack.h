#pragma once

#include "sim/content/pack.h"

namespace phalanx {

// The map and the content, without what fog should hide: the seed, the armies, the starting places.
Pack PublicPack(const Pack& pack);

}  // namespace phalanx
