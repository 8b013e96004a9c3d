#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "io/status.h"

namespace phalanx {

// A JSON value whose objects keep their order. This header only declares it, because
// <nlohmann/json.hpp> takes seconds to compile: include that where values are built or read.
using Json = nlohmann::ordered_json;

// Refuses more than 64 levels of nesting and more than 1,024 members in an object. The error says
// what is wrong and at which column; the caller adds the file.
absl::StatusOr<Json> ParseJson(std::string_view text);

// On one line. Bytes that are not UTF-8 become U+FFFD, where Json::dump would throw.
std::string DumpJson(const Json& json);

// Null if `json` is not an object, or if the member is absent or is JSON's null.
const Json* FindMember(const Json& json, std::string_view key);

// Rounds a measurement, so that it prints without noise digits.
double Rounded(double value, int decimals);

}  // namespace phalanx

// Writes an empty optional as null.
template <typename T>
struct nlohmann::adl_serializer<std::optional<T>> {
  template <typename BasicJson>
  static void to_json(BasicJson& json, const std::optional<T>& value) {
    json = value ? BasicJson(*value) : BasicJson();
  }
};
