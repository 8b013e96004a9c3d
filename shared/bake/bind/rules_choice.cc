#include "bake/bind/rules_choice.h"

#include <fmt/core.h>

#include <filesystem>

#include "io/spelling.h"
#include "sim/core/registry.h"

namespace phalanx {

absl::StatusOr<uint32_t> ParseRules(std::string_view text, const Registry& registry) {
  if (FoldName(text) == "latest") return registry.latest_rules();
  for (uint32_t rules = 1; rules <= registry.latest_rules(); ++rules) {
    if (text == std::to_string(rules)) return rules;
  }
  return BadInput(fmt::format("there are no rules {}; this program has rules 1 to {}", Quote(text),
                              registry.latest_rules()));
}

std::string StandardContentFor(const std::string& standard_content, uint32_t rules) {
  const std::string frozen = fmt::format("{}/rules-{}", standard_content, rules);
  std::error_code error;
  return std::filesystem::is_directory(frozen, error) ? frozen : standard_content;
}

std::string NeedsRules(std::string_view name, uint32_t rules) {
  return fmt::format("{} needs `rules = {}` at the top of the scenario", Quote(name), rules);
}

std::string NeedsRulesOr(std::string_view name, const Registry& registry, std::string error) {
  const std::optional<uint32_t> rules = registry.LaterRulesWith(name);
  return rules ? NeedsRules(name, *rules) : std::move(error);
}

}  // namespace phalanx
