#pragma once

#include "sim/content/limits.h"
#include "sim/crowd/contacts.h"

namespace phalanx::legacy {

// Friends who meet head on overlap by half, and everyone waits for any friend whose back is turned.
struct OverlappingManners : CrowdManners {
  OverlappingManners() : CrowdManners{0.5_fx, 0_fx, 0_fx, kMaxTickRate, false} {}
};

}  // namespace phalanx::legacy
