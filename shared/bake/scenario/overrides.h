#pragma once

#include <string>

#include "bake/scenario/content.h"

namespace phalanx {

// Applies one `--set KEY=VALUE`. The key is a path through a table's rows or through the scenario,
// where an entry of a list is selected by its name or by its number from 1. The binder later checks
// that the last part is a real key.
void ApplyOverride(const std::string& setting, SourceNode& scenario, Content& content,
                   Diagnostics& diagnostics);

}  // namespace phalanx
