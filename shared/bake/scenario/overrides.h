#pragma once

#include <string>

#include "bake/scenario/content.h"

namespace phalanx {

// Applies one `--set KEY=VALUE`. The key is a path through a table's rows or through the scenario,
// where an entry of a list goes by its name or by its number from 1. Whether the last part is a
// real key is the binder's to say.
void ApplyOverride(const std::string& setting, SourceNode& scenario, Content& content,
                   Diagnostics& diagnostics);

}  // namespace phalanx
