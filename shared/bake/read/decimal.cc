#include "bake/read/decimal.h"

#include <absl/numeric/int128.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>
#include <string>

#include "bake/read/text.h"

namespace phalanx {
namespace {

constexpr size_t kLongestNumber = 400;
constexpr size_t kNone = std::string_view::npos;

// A number's text in its parts.
struct Parts {
  bool negative = false;
  std::string whole;  // Without separators.
  std::string fraction;
  int exponent = 0;
  char mark = 0;           // The decimal mark that the text has or implies, if any.
  bool ambiguous = false;  // Whether that mark could as well separate thousands.
};

bool AllDigits(std::string_view text) { return text.find_first_not_of("0123456789") == kNone; }

// Whether the text is digits in groups of three, as in "12,345,678".
bool IsGrouped(std::string_view text, char separator) {
  const std::vector<std::string_view> groups = Split(text, separator);
  const std::string_view first = groups.front();
  return !first.empty() && first.size() <= 3 && first[0] != '0' &&
         std::ranges::all_of(groups, AllDigits) &&
         std::all_of(groups.begin() + 1, groups.end(),
                     [](auto group) { return group.size() == 3; });
}

// Replaces the typographic and full-width forms of a number's characters.
std::string ToAscii(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, char>, 6> kForms = {{{"\u2212", '-'},
                                                                        {"\u2013", '-'},
                                                                        {"\u00A0", ' '},
                                                                        {"\u202F", ' '},
                                                                        {"\u2009", ' '},
                                                                        {"\u2019", '\''}}};
  std::string ascii;
  while (!text.empty()) {
    const auto* form =
        std::ranges::find_if(kForms, [&](auto f) { return text.starts_with(f.first); });
    if (form != kForms.end()) {
      ascii += form->second;
      text.remove_prefix(form->first.size());
    } else if (text.starts_with("\xEF\xBC") && text.size() >= 3) {
      ascii += static_cast<char>(static_cast<uint8_t>(text[2]) - 0x60);
      text.remove_prefix(3);
    } else {
      ascii += text[0];
      text.remove_prefix(1);
    }
  }
  return ascii;
}

bool TakeSign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::optional<Parts> SplitNumber(std::string_view written) {
  if (written.size() > kLongestNumber) return std::nullopt;
  const std::string ascii = ToAscii(Trim(written));
  std::string_view text = ascii;
  Parts parts;
  parts.negative = TakeSign(text);

  if (const size_t e = text.find_first_of("eE"); e != kNone) {
    std::string_view power = text.substr(e + 1);
    const bool negative = TakeSign(power);
    if (power.empty() || power.size() > 3 || !AllDigits(power)) return std::nullopt;
    std::from_chars(power.data(), power.data() + power.size(), parts.exponent);
    if (negative) parts.exponent = -parts.exponent;
    text = text.substr(0, e);
  }

  if (const size_t last = text.find_last_of(".,"); last != kNone) {
    if (text.find(text[last]) == last) {
      parts.mark = text[last];
      parts.ambiguous = ascii.find_first_of("eE") == kNone && IsGrouped(text, parts.mark);
      parts.fraction = text.substr(last + 1);
      text = text.substr(0, last);
    } else {
      parts.mark = text[last] == '.' ? ',' : '.';
    }
  }
  parts.whole = text;
  if (const size_t separator = text.find_first_of(".,' _"); separator != kNone) {
    if (!IsGrouped(text, text[separator])) return std::nullopt;
    std::erase(parts.whole, text[separator]);
  }
  const std::string digits = parts.whole + parts.fraction;
  if (digits.empty() || !AllDigits(digits)) return std::nullopt;
  return parts;
}

DecimalMark ToMark(char mark) { return mark == '.' ? DecimalMark::kPoint : DecimalMark::kComma; }

}  // namespace

DecimalMark Decimal::MarkShownBy(std::string_view text) {
  const std::optional<Parts> parts = SplitNumber(text);
  return parts && parts->mark != 0 && !parts->ambiguous ? ToMark(parts->mark)
                                                        : DecimalMark::kUnknown;
}

absl::StatusOr<Decimal> Decimal::Parse(std::string_view text, DecimalMark mark) {
  const std::optional<Parts> parts = SplitNumber(text);
  if (!parts) {
    return BadInput(text.ends_with('%') ? "is not a plain number; format the cell without %"
                                        : "is not a number");
  }
  if (parts->ambiguous && ToMark(parts->mark) != mark) {
    return BadInput("could be a fraction or thousands; write " + parts->whole + parts->fraction +
                    " for thousands, or " + parts->whole + parts->mark + parts->fraction +
                    "0 for the fraction, and save numbers without thousands separators");
  }

  Decimal number;
  number.exponent_ = parts->exponent - static_cast<int>(parts->fraction.size());
  for (const char digit : parts->whole + parts->fraction) {
    // Digits past what 64 bits hold are far below anything that a pack can store.
    if (number.digits_ > (std::numeric_limits<uint64_t>::max() - (digit - '0')) / 10) {
      ++number.exponent_;
      number.exact_ = number.exact_ && digit == '0';
    } else if (!number.exact_) {
      ++number.exponent_;
    } else {
      number.digits_ = number.digits_ * 10 + (digit - '0');
    }
  }
  if (number.digits_ == 0) return Decimal();
  for (; number.digits_ % 10 == 0; number.digits_ /= 10) ++number.exponent_;
  number.negative_ = parts->negative;
  return number;
}

std::optional<int64_t> Decimal::Scaled(int64_t numerator, int64_t denominator) const {
  constexpr absl::uint128 kHuge = absl::MakeUint128(uint64_t{1} << 40, 0);
  absl::uint128 top = absl::uint128(digits_) * numerator;
  absl::uint128 bottom = denominator;
  for (int i = 0; i < exponent_; ++i) {
    top *= 10;
    if (top > kHuge) return std::nullopt;
  }
  for (int i = 0; i > exponent_; --i) {
    bottom *= 10;
    if (bottom > kHuge) return 0;
  }
  const absl::uint128 rounded = (top + bottom / 2) / bottom;
  if (rounded > std::numeric_limits<int64_t>::max()) return std::nullopt;
  return negative_ ? -static_cast<int64_t>(rounded) : static_cast<int64_t>(rounded);
}

std::optional<uint64_t> Decimal::ToUnsigned() const {
  if (negative_ || !IsWhole() || !exact_) return std::nullopt;
  uint64_t value = digits_;
  for (int i = 0; i < exponent_; ++i) {
    if (value > std::numeric_limits<uint64_t>::max() / 10) return std::nullopt;
    value *= 10;
  }
  return value;
}

}  // namespace phalanx
