#include "launch/bake_options.h"

#include <fmt/core.h>

#include <cstdlib>
#include <mutex>
#include <set>
#include <tuple>
#include <utility>

#include "bake/bind/rules_choice.h"
#include "bake/read/text.h"
#include "bake/scenario/bake.h"
#include "io/spelling.h"
#include "program/installation.h"
#include "program/log.h"
#include "sim/core/rules.h"

namespace phalanx {
namespace {

// Warns once for each file, though a sweep or a server bakes it many times.
void SuggestRulesKey(const std::string& scenario) {
  static std::mutex mutex;
  static std::set<std::string> told;
  if (const std::scoped_lock lock(mutex); !told.insert(scenario).second) return;
  Log(LogLevel::kInfo,
      "{}: has no `rules` key, so it plays as in release 1.0; to move on, put `rules = {}` on its "
      "first line",
      scenario, Rules::kLatest);
}

}  // namespace

absl::StatusOr<BakeOptions> BakeOptionsFor(const ScenarioChoice& choice, const Registry& registry) {
  PHALANX_ASSIGN_OR_RETURN(const std::string standard, FindStandardContent());
  BakeOptions options{standard, choice.agents, choice.overrides, FindCache(), {}, SuggestRulesKey};
  options.mods = choice.mods;
  options.listener = choice.listener;
  options.every_figure = choice.every_figure;
  const char* variable = std::getenv("PHALANX_RULES");
  std::string_view given_by = "PHALANX_RULES";
  std::string_view text = variable != nullptr ? variable : "";
  for (const std::string_view setting : choice.overrides) {
    const size_t equals = setting.find('=');
    if (equals != std::string::npos && FoldName(Trim(setting.substr(0, equals))) == "rules")
      std::tie(given_by, text) = std::pair("--set", Trim(setting.substr(equals + 1)));
  }
  if (!choice.rules.empty())
    std::tie(given_by, text) = std::pair("--rules", std::string_view(choice.rules));
  if (text.empty()) return options;
  const absl::StatusOr<uint32_t> rules = ParseRules(text, registry);
  if (!rules.ok()) return BadInput(fmt::format("{}: {}", given_by, Message(rules.status())));
  options.rules = *rules;
  return options;
}

}  // namespace phalanx
