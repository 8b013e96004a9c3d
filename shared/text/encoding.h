#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace phalanx {

// What to do with bytes that are not valid in the file's encoding.
enum class IfInvalid { kStop, kReplace };  // The replacement is U+FFFD.

struct DecodedText {
  std::string text;  // After a failure, the part that came before it.
  bool ok = true;
  bool was_utf16 = false;
};

// Converts UTF-8 or UTF-16, with or without a byte-order mark, into UTF-8 with LF line ends and
// plain spaces in place of no-break ones. A NUL character is a failure. The limit is 512 MiB.
DecodedText DecodeUnicode(std::span<const uint8_t> bytes, IfInvalid if_invalid);

// Unicode's normalisation form C, which joins a letter and its accent into one character.
std::string ToNfc(const std::string& text);

}  // namespace phalanx
