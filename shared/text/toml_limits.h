#pragma once

#include <string_view>

namespace phalanx {

inline constexpr int kMaxTomlNesting = 64;

// toml++ bounds the nesting of brackets but not of dotted keys, which it frees by recursion.
// Gives the line of a key with too many parts, or zero. Call it before parsing.
int FindOverlongTomlKey(std::string_view text);

}  // namespace phalanx
