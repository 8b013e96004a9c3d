#pragma once

#include <string>
#include <string_view>

#include "io/status.h"

namespace phalanx {

class Registry;

// Parses a rules version: a number that the registry has, or "latest".
absl::StatusOr<uint32_t> ParseRules(std::string_view text, const Registry& registry);

// The standard content as a rules version has it. That of a replaced version is frozen in a folder
// of its own, such as rules-1, within the current content.
std::string StandardContentFor(const std::string& standard_content, uint32_t rules);

// The error for a key, table, command or node that the scenario's rules do not have yet.
std::string NeedsRules(std::string_view name, uint32_t rules);
// The same if only later rules have the name, and otherwise `error`.
std::string NeedsRulesOr(std::string_view name, const Registry& registry, std::string error);

}  // namespace phalanx
