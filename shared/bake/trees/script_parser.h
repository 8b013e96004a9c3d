#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/status.h"
#include "sim/ai/nodes/scripts.h"

namespace phalanx {

// The syntax tree of a script in a behaviour tree.
struct ParsedTerm {
  enum class Literal : uint8_t { kNone, kWhole, kFraction, kText, kNoAgent };

  TermOperator op = TermOperator::kNumber;
  Literal literal = Literal::kNone;  // Each of the last two is a kLoad of a constant.
  std::string name;                  // The variable that it loads or changes, or its text.
  int64_t number = 0;                // In 65536ths.
  std::vector<ParsedTerm> children;
};

// Parses the expressions of the scenario's scripts, with BehaviorTree.CPP's assignments, `;`, `!`,
// `?:` and chained comparisons. It is a precedence-climbing parser.
absl::StatusOr<ParsedTerm> ParseTreeScript(std::string_view code);

}  // namespace phalanx
