#include "bake/read/text.h"

#include <absl/strings/str_split.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/file.h"
#include "text/encoding.h"

namespace phalanx {
namespace {

using namespace std::string_view_literals;

constexpr std::array kSpaces = {" "sv,      "\t"sv,     "\n"sv,     "\r"sv,    "\u00A0"sv,
                                "\u200B"sv, "\u202F"sv, "\u3000"sv, "\uFEFF"sv};

}  // namespace

std::optional<std::string> DecodeText(std::span<const uint8_t> bytes, const Place& file,
                                      Diagnostics& diagnostics) {
  const std::string_view raw(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  if (raw.starts_with("PK\3\4") || raw.starts_with("\xD0\xCF\x11\xE0")) {
    diagnostics.Error(file, "is a workbook or an archive, not text; save it as \"CSV UTF-8\"");
    return std::nullopt;
  }

  DecodedText decoded = DecodeUnicode(bytes, IfInvalid::kStop);
  if (decoded.ok) return std::move(decoded.text);
  const bool may_be_legacy = !decoded.was_utf16 && raw.find('\0') == std::string_view::npos;
  diagnostics.Error(file.AtLine(1 + static_cast<int>(std::ranges::count(decoded.text, '\n'))),
                    may_be_legacy ? "is not UTF-8, and a legacy encoding such as GBK or "
                                    "Windows-1252 cannot be told for sure; save the file as UTF-8 "
                                    "(in a spreadsheet, \"CSV UTF-8\")"
                                  : "is not UTF-8 or UTF-16 text; save the file as UTF-8");
  return std::nullopt;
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
  // Debian's Abseil has a string_view of its own, which does not convert.
  for (const absl::string_view part :
       absl::StrSplit(absl::string_view(text.data(), text.size()), separator))
    parts.emplace_back(part.data(), part.size());
  if (parts.empty()) parts.emplace_back();  // Abseil gives no part for a null view.
  return parts;
}

}  // namespace phalanx
