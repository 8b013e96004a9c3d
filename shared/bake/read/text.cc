#include "bake/read/text.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/file.h"

namespace phalanx {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kByteOrderMark = "\uFEFF";
constexpr std::string_view kNoBreakSpace = "\u00A0";
constexpr std::array kSpaces = {" "sv,      "\t"sv,     "\n"sv,     "\r"sv,        kNoBreakSpace,
                                "\u200B"sv, "\u202F"sv, "\u3000"sv, kByteOrderMark};

// Never valid in UTF-8, so the later check reports a broken UTF-16 unit with its line.
constexpr char kBrokenByte = '\xFF';

bool IsSurrogate(uint32_t code) { return code >= 0xD800 && code <= 0xDFFF; }

void AppendUtf8(uint32_t code, std::string& text) {
  const int trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr std::array<uint32_t, 4> kLeads = {0x00, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(kLeads[trailing] | code >> (6 * trailing));
  for (int i = trailing - 1; i >= 0; --i)
    text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
}

std::string FromUtf16(std::span<const uint8_t> bytes, bool big_endian) {
  const auto unit = [&](size_t at) -> uint32_t {
    if (at + 1 >= bytes.size()) return 0xDFFF;
    return big_endian ? bytes[at] << 8 | bytes[at + 1] : bytes[at + 1] << 8 | bytes[at];
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += 2) {
    uint32_t code = unit(at);
    if (code >> 10 == 0xD800 >> 10 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0xDC00 >> 10) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    if (IsSurrogate(code)) {
      text += kBrokenByte;
    } else {
      AppendUtf8(code, text);
    }
  }
  return text;
}

// The length of the UTF-8 character that starts `text`, or zero if it is malformed.
size_t CharacterLength(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC0 || lead > 0xF4 || text.size() < length) return 0;
  uint32_t code = lead & (0x7F >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((text[i] & 0xC0) != 0x80) return 0;
    code = code << 6 | (text[i] & 0x3F);
  }
  constexpr std::array<uint32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  return code < kLeast[length] || code > 0x10FFFF || IsSurrogate(code) ? 0 : length;
}

}  // namespace

std::optional<std::string> DecodeText(std::span<const uint8_t> bytes, const Place& file,
                                      Diagnostics& diagnostics) {
  std::string_view rest(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (rest.starts_with("PK\3\4") || rest.starts_with("\xD0\xCF\x11\xE0")) {
    diagnostics.Error(file, "is a workbook or an archive, not text; save it as \"CSV UTF-8\"");
    return std::nullopt;
  }

  // With no mark, UTF-16 shows by the zero half of an ASCII first character.
  const bool two_bytes = bytes.size() >= 2;
  const bool big_endian = rest.starts_with("\xFE\xFF") || (two_bytes && bytes[0] == 0);
  const bool utf16 = big_endian || rest.starts_with("\xFF\xFE") || (two_bytes && bytes[1] == 0);
  std::string converted;
  if (utf16) rest = converted = FromUtf16(bytes, big_endian);
  while (rest.starts_with(kByteOrderMark)) rest.remove_prefix(kByteOrderMark.size());
  if (rest.ends_with('\x1A')) rest.remove_suffix(1);  // The end-of-file mark of DOS.

  std::string text;
  text.reserve(rest.size());
  while (!rest.empty()) {
    size_t length = CharacterLength(rest);
    if (length == 0 || rest[0] == 0) {
      const Place line = file.AtLine(1 + static_cast<int>(std::ranges::count(text, '\n')));
      diagnostics.Error(line, length == 0 && !utf16
                                  ? "is not UTF-8, and a legacy encoding such as GBK or "
                                    "Windows-1252 cannot be told for sure; save the file as UTF-8 "
                                    "(in a spreadsheet, \"CSV UTF-8\")"
                                  : "is not UTF-8 or UTF-16 text; save the file as UTF-8");
      return std::nullopt;
    }
    if (rest[0] == '\r') {
      text += '\n';
      // A text-mode write of CRLF on Windows doubles the CR.
      length = rest.starts_with("\r\r\n") ? 3 : rest.starts_with("\r\n") ? 2 : 1;
    } else if (rest.starts_with(kNoBreakSpace)) {
      text += ' ';
    } else {
      text += rest.substr(0, length);
    }
    rest.remove_prefix(length);
  }
  return text;
}

std::optional<std::string> ReadText(const std::string& path, Diagnostics& diagnostics) {
  const absl::StatusOr<std::vector<uint8_t>> bytes = ReadFile(path, kMaxTextBytes);
  diagnostics.Add(bytes.status());
  return bytes.ok() ? DecodeText(*bytes, Place(path), diagnostics) : std::nullopt;
}

std::string_view Trim(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : kSpaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::string ResolvePath(const std::string& folder, std::string path) {
  std::ranges::replace(path, '\\', '/');
  return folder.empty() || path.starts_with('/') ? path : folder + "/" + path;
}

bool IsInside(const std::string& path, const std::string& folder) {
  std::error_code error;
  const std::filesystem::path relative = std::filesystem::relative(path, folder, error);
  return !error && !relative.empty() && *relative.begin() != "..";
}

std::vector<std::string_view> Split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = text.find(separator);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

}  // namespace phalanx
