#pragma once

#include <clocale>
#include <string>

namespace phalanx {

// Puts the thread in the "C" locale for as long as it lives. Lua compares strings and writes
// numbers by the locale, which a game may have set.
class PlainLocale {
 public:
  PlainLocale(const PlainLocale&) = delete;
  PlainLocale& operator=(const PlainLocale&) = delete;

#ifdef _WIN32
  // msvcrt.dll has one locale for all threads, so it is left alone unless a game has changed it.
  PlainLocale() : before_(std::setlocale(LC_ALL, nullptr)) {
    if (before_ != "C") std::setlocale(LC_ALL, "C");
  }
  ~PlainLocale() {
    if (before_ != "C") std::setlocale(LC_ALL, before_.c_str());
  }

 private:
  std::string before_;
#else
  PlainLocale() : before_(uselocale(Plain())) {}
  ~PlainLocale() { uselocale(before_); }

 private:
  static locale_t Plain() {
    static auto* const plain = newlocale(LC_ALL_MASK, "C", nullptr);
    return plain;
  }

  locale_t before_;
#endif
};

}  // namespace phalanx
