#pragma once

#include <span>
#include <string>

#include "bake/bind/binder.h"
#include "sim/content/pack.h"

namespace phalanx {

class Registry;

// Bakes the script and the timelines that a scenario names, once the rest of the pack is there.
// `scale` is what --agents has done to the ground.
void BakeMission(const SourceNode& scenario, const std::string& folder, Fixed scale,
                 std::span<const std::string> content, const Registry& registry, Binder& binder,
                 Pack& pack, Diagnostics& diagnostics);

}  // namespace phalanx
