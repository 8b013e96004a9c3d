#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "io/status.h"

namespace phalanx {

// What a file uses between the whole part of a number and its fraction.
enum class DecimalMark { kPoint, kComma, kUnknown };

// A number exactly as it was written. It never passes through a float or the locale, so the same
// text bakes to the same bits on every machine.
class Decimal {
 public:
  // Takes a sign, either mark, thousands separators and an exponent. Text that reads two ways, as
  // "1,234" does, is an error unless `mark` settles it. The error is a phrase to follow the text.
  static absl::StatusOr<Decimal> Parse(std::string_view text,
                                       DecimalMark mark = DecimalMark::kPoint);

  // The mark that `text` must be using, if it is a number that can be read only one way.
  static DecimalMark MarkShownBy(std::string_view text);

  bool IsWhole() const { return exponent_ >= 0; }
  bool IsZero() const { return digits_ == 0; }

  // The value times `numerator / denominator`, to the nearest whole number and halves away from
  // zero; nothing if that does not fit. Both are positive and at most 2^32.
  std::optional<int64_t> Scaled(int64_t numerator, int64_t denominator = 1) const;

  // Nothing unless the value is whole and fits.
  std::optional<uint64_t> ToUnsigned() const;

 private:
  bool negative_ = false;
  bool exact_ = true;    // Whether every written digit is kept.
  uint64_t digits_ = 0;  // With no trailing zero.
  int exponent_ = 0;     // Of ten.
};

}  // namespace phalanx
