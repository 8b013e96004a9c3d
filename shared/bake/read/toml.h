#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bake/read/diagnostics.h"
#include "bake/read/source.h"

namespace phalanx {

// Parses decoded TOML into a table whose members are in the order written.
std::optional<SourceNode> ParseToml(std::string_view text, const Place& file,
                                    Diagnostics& diagnostics);

std::optional<SourceNode> ReadToml(const std::string& path, Diagnostics& diagnostics);

}  // namespace phalanx
