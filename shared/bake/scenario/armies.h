#pragma once

#include "bake/bind/binder.h"
#include "sim/content/pack.h"

namespace phalanx {

// Binds a scenario's [[slot]] and [[army]] lists. Teams are made as they are first named, and one
// with no slot gets one of its own name.
void BindArmies(const SourceNode& scenario, Binder& binder, Pack& pack, Diagnostics& diagnostics);

// Gives each [[structure]] that names no slot to its team's first.
void FindOwnersOfSites(Pack& pack);

}  // namespace phalanx
