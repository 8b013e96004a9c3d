#pragma once

#include <cstdint>

namespace phalanx {

/// The rules versions in which something exists: a system, a column, a field, a command and so on.
struct RulesRange {
  uint32_t first = 1;          /// The first that has it.
  uint32_t last = UINT32_MAX;  /// The last that has it.

  constexpr bool Has(uint32_t rules) const { return rules >= first && rules <= last; }
  constexpr bool Overlaps(RulesRange other) const {
    return first <= other.last && other.first <= last;
  }
};

constexpr RulesRange SinceRules(uint32_t first) { return {.first = first}; }  /// And later.
constexpr RulesRange UntilRules(uint32_t last) { return {.last = last}; }     /// And earlier.

// A built-in name that came after release 1.0 gets this prefix if a game declares the same name.
inline constexpr char kBuiltInPrefix[] = "phalanx_";

}  // namespace phalanx
