#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/status.h"

namespace phalanx {

// One `key = value` of a flat TOML file, such as the key file or a --config file.
struct Setting {
  std::string key;
  int line = 0;
  std::vector<std::string> values;  // As text: one for a scalar, and one for each item of a list.
};

// Whether an error message may quote the file's text.
enum class Secrecy { kPublic, kSecret };

// Decodes and parses a file's bytes, and gives the settings in the order written. They may stand at
// the top level or under [default]. `path` is only for messages.
absl::StatusOr<std::vector<Setting>> ParseSettingsFile(std::string_view bytes,
                                                       const std::string& path, Secrecy secrecy);

}  // namespace phalanx
