#pragma once

#include <string_view>

#include "bake/models/standard/puppet.h"

namespace phalanx::standard {

// The clip of that name in the standard content's clips.toml, other than a gait. It lasts as long,
// and strikes at the same moment. It starts from `guard`, and most end there.
Motion Action(std::string_view name, Build build, const Stance& guard);

}  // namespace phalanx::standard
