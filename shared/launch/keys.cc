#include "launch/keys.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "io/file.h"
#include "io/spelling.h"
#include "text/settings_file.h"

namespace phalanx {
namespace {

constexpr uint64_t kMaxKeyFileBytes = 64 << 10;

}  // namespace

std::string FormatKeyFile(const ServerKeys& keys) {
  return fmt::format(
      "# The secrets of a Phalanx server. Keep this file private.\n"
      "version = 1\ntoken = \"{}\"\nsigning = \"{}\"\nadmin = \"{}\"\n",
      ToBase64(keys.token), ToBase64(keys.signing), ToBase64(keys.admin));
}

absl::StatusOr<ServerKeys> ParseKeyFile(std::string_view text, const std::string& path) {
  ServerKeys keys;
  std::map<std::string, SecretKey*> wanted = {{"version", nullptr},
                                              {"token", &keys.token},
                                              {"signing", &keys.signing},
                                              {"admin", &keys.admin}};
  PHALANX_ASSIGN_OR_RETURN(const std::vector<Setting> settings,
                           ParseSettingsFile(text, path, Secrecy::kSecret));
  for (const Setting& setting : settings) {
    const auto fail = [&](const std::string& cause) {
      return BadInput(fmt::format("{}:{}: {}", path, setting.line, cause));
    };
    const auto entry = wanted.find(FoldName(setting.key));
    if (entry == wanted.end() || setting.values.size() != 1) {
      return fail("a key file sets 'version', 'token', 'signing' and 'admin', once each");
    }
    const std::string value(absl::StripAsciiWhitespace(setting.values[0]));
    if (entry->second == nullptr) {
      if (value != "1") return fail("this program reads only version 1 of the key file");
    } else if (const auto bytes = FromBase64(value); bytes && bytes->size() == sizeof(SecretKey)) {
      std::ranges::copy(*bytes, entry->second->begin());
    } else {
      return fail(fmt::format("'{}' must be 32 bytes in base64", entry->first));
    }
    wanted.erase(entry);
  }
  if (!wanted.empty())
    return BadInput(fmt::format("{}: '{}' is missing", path, wanted.begin()->first));
  return keys;
}

absl::StatusOr<ServerKeys> ReadKeyFile(const std::string& path) {
  PHALANX_ASSIGN_OR_RETURN(const std::vector<uint8_t> bytes, ReadFile(path, kMaxKeyFileBytes));
  return ParseKeyFile(std::string(bytes.begin(), bytes.end()), path);
}

absl::StatusOr<ServerKeys> ReadOrCreateKeyFile(const std::string& path) {
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) {
    const std::string text = FormatKeyFile(ServerKeys::Generate());
    absl::Status written = WriteFile(path, AsBytes(text), IfExists::kRefuse, 0600);
    // Another server may have made it in the meantime, and then that one serves.
    if (!std::filesystem::exists(path, ignored)) return written;
  }
  return ReadKeyFile(path);
}

}  // namespace phalanx
