#include "text/settings_file.h"

#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <optional>
#include <set>

#include "io/file.h"
#include "io/spelling.h"
#include "text/encoding.h"
#include "text/toml_limits.h"

namespace phalanx {
namespace {

std::optional<std::string> ScalarText(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  return std::nullopt;
}

class SettingsReader {
 public:
  SettingsReader(const std::string& path, Secrecy secrecy) : path_(path), secrecy_(secrecy) {}

  absl::StatusOr<std::vector<Setting>> Read(std::string_view bytes) {
    // A comment in a legacy encoding does no harm, so only values are checked for bad bytes.
    const DecodedText decoded = DecodeUnicode(AsBytes(bytes), IfInvalid::kReplace);
    if (!decoded.ok) return BadInput(path_ + ": is not UTF-8 or UTF-16 text");
    if (const int line = FindOverlongTomlKey(decoded.text))
      return Error(line, "is nested deeper than the limit of 64");
    try {
      PHALANX_RETURN_IF_ERROR(AddTable(toml::parse(decoded.text)));
    } catch (const toml::parse_error& error) {
      const std::string detail =
          secrecy_ == Secrecy::kPublic ? fmt::format(" ({})", error.description()) : "";
      return Error(static_cast<int>(error.source().begin.line),
                   "not valid TOML" + detail +
                       "; write each key once, as key = value, with text in plain quotes");
    }
    std::ranges::sort(settings_, {}, &Setting::line);
    std::set<std::string> seen;
    for (const Setting& setting : settings_) {
      if (!seen.insert(FoldName(setting.key)).second)
        return Error(setting.line, Name(setting) + " is given twice");
    }
    return std::move(settings_);
  }

 private:
  absl::Status AddTable(const toml::table& table) {
    for (const auto& [key, node] : table) {
      if (node.is_table() && FoldName(key.str()) == "default") {
        PHALANX_RETURN_IF_ERROR(AddTable(*node.as_table()));
        continue;
      }
      Setting& setting = settings_.emplace_back(
          Setting{std::string(key.str()), static_cast<int>(key.source().begin.line)});
      if (const toml::array* list = node.as_array()) {
        for (const toml::node& item : *list) PHALANX_RETURN_IF_ERROR(AddValue(item, setting));
      } else {
        PHALANX_RETURN_IF_ERROR(AddValue(node, setting));
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddValue(const toml::node& node, Setting& setting) const {
    std::optional<std::string> text = ScalarText(node);
    if (!text) {
      return Error(setting.line,
                   Name(setting) + " must be text, a number, true, false or a list of these");
    }
    if (text->find("\uFFFD") != std::string::npos)
      return Error(setting.line, "is not UTF-8; save the file as UTF-8");
    setting.values.push_back(*std::move(text));
    return absl::OkStatus();
  }

  std::string Name(const Setting& setting) const {
    return secrecy_ == Secrecy::kPublic ? Quote(setting.key) : "the setting";
  }

  absl::Status Error(int line, const std::string& cause) const {
    return BadInput(fmt::format("{}:{}: {}", path_, line, cause));
  }

  const std::string& path_;
  Secrecy secrecy_;
  std::vector<Setting> settings_;
};

}  // namespace

absl::StatusOr<std::vector<Setting>> ParseSettingsFile(std::string_view bytes,
                                                       const std::string& path, Secrecy secrecy) {
  return SettingsReader(path, secrecy).Read(bytes);
}

}  // namespace phalanx
