#include "text/toml_limits.h"

namespace phalanx {

int FindOverlongTomlKey(std::string_view text) {
  int line = 1;
  int dots = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\n') ++line;
    if (c == '\n' || c == '=' || c == ',') dots = 0;
    const bool in_ellipsis = i > 0 && text[i - 1] == '.';
    if (c == '.' && !in_ellipsis && ++dots > kMaxTomlNesting) return line;
  }
  return 0;
}

}  // namespace phalanx
