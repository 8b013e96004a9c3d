#pragma once

#include <filesystem>
#include <string>

namespace phalanx {

// The path that UTF-8 text names. On Windows, std::filesystem would read a std::string in the
// locale's code page. It is left to do so only for text that is not UTF-8.
inline std::filesystem::path PathOf(const std::string& text) {
#ifdef _WIN32
  try {
    return std::u8string(text.begin(), text.end());
  } catch (const std::filesystem::filesystem_error&) {
    return text;
  }
#else
  return text;
#endif
}

}  // namespace phalanx
