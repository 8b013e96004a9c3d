#pragma once

#include <optional>
#include <string>

namespace phalanx {

// Why something was refused, in words for the user; nothing if it went well. The core has no
// status library, so that an engine can embed it with few dependencies.
using Failure = std::optional<std::string>;

}  // namespace phalanx
