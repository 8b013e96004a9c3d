#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/status.h"

namespace phalanx {

// A JSON value whose objects keep their order. nlohmann-json reads and writes it, in one file,
// because its header takes seconds to compile.
class Json {
 public:
  using Array = std::vector<Json>;
  using Object = std::vector<std::pair<std::string, Json>>;

  // NOLINTBEGIN(google-explicit-constructor): values convert, as in json.Set("ticks", 30).
  Json() = default;
  template <std::same_as<bool> T>
  Json(T value) : value_(value) {}
  template <std::integral T>
    requires(!std::same_as<T, bool>)
  Json(T value) {
    if (std::in_range<int64_t>(value)) {
      value_ = static_cast<int64_t>(value);
    } else {
      value_ = static_cast<uint64_t>(value);
    }
  }
  Json(double value) : value_(value) {}
  Json(std::string value) : value_(std::move(value)) {}
  Json(std::string_view value) : value_(std::string(value)) {}
  Json(const char* value) : value_(std::string(value)) {}
  Json(Array value) : value_(std::move(value)) {}
  Json(Object value) : value_(std::move(value)) {}
  template <typename T>
  Json(const std::optional<T>& value) : Json(value ? Json(*value) : Json()) {}
  // NOLINTEND(google-explicit-constructor)

  // The error says what is wrong and at which column; the caller adds the file.
  static absl::StatusOr<Json> Parse(std::string_view text);

  // On one line. Bytes that are not UTF-8 become U+FFFD.
  std::string Dump() const;

  // Adds or replaces a member. A value of another kind first becomes an empty object.
  Json& Set(std::string_view key, Json value);

  // Null if this is not an object or has no such member.
  const Json* Find(std::string_view key) const;

  // Null unless the value is a T: bool, int64_t, double, std::string, Array or Object. Only whole
  // numbers past int64_t are uint64_t.
  template <typename T>
  const T* Get() const {
    return std::get_if<T>(&value_);
  }

  // Any kind of number.
  std::optional<double> Number() const;

 private:
  std::variant<std::monostate, bool, int64_t, uint64_t, double, std::string, Array, Object> value_;
};

// Rounds a measurement, so that it prints without noise digits.
double Rounded(double value, int decimals);

}  // namespace phalanx
