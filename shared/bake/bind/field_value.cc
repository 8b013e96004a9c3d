#include "bake/bind/field_value.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

absl::StatusOr<int64_t> ParseFlag(std::string_view text) {
  // Spreadsheets write TRUE and FALSE in the language of the machine.
  constexpr std::array<std::string_view, 10> kYes = {"true", "yes",  "y",         "on", "1",
                                                     "wahr", "vrai", "verdadero", "是", "真"};
  constexpr std::array<std::string_view, 10> kNo = {"false",  "no",   "n",     "off", "0",
                                                    "falsch", "faux", "falso", "否",  "假"};
  const std::string folded = text.starts_with('-') ? "" : FoldName(text);
  if (std::ranges::find(kYes, folded) != kYes.end()) return 1;
  if (std::ranges::find(kNo, folded) != kNo.end()) return 0;
  return BadInput("is neither true nor false");
}

absl::StatusOr<int64_t> ParseChoice(const Field& field, std::string_view text) {
  const auto found = std::ranges::find(field.choices, FoldName(text), FoldName);
  if (found != field.choices.end()) return found - field.choices.begin();
  const std::vector<std::string> known(field.choices.begin(), field.choices.end());
  return BadInput("is not known" + Suggest(text, known));
}

// The field's own range, within what its type holds.
std::pair<int64_t, int64_t> RangeOf(const Field& field) {
  const bool is_signed = field.type == FieldType::kI8 || field.type == FieldType::kI16 ||
                         field.type == FieldType::kI32 || field.type == FieldType::kI64 ||
                         field.type == FieldType::kFixed;
  const auto highest =
      static_cast<int64_t>(UINT64_MAX >> (64 - 8 * SizeOf(field.type) + (is_signed ? 1 : 0)));
  return {std::max(field.min, is_signed ? -highest : 0), std::min(field.max, highest)};
}

}  // namespace

absl::StatusOr<int64_t> ParseFieldValue(const Field& field, std::string_view text,
                                        DecimalMark mark) {
  if (field.type == FieldType::kBool) return ParseFlag(text);
  if (field.type == FieldType::kEnum) return ParseChoice(field, text);

  PHALANX_ASSIGN_OR_RETURN(const Decimal number, Decimal::Parse(text, mark));
  if (field.type == FieldType::kAngle) {
    const std::optional<int64_t> steps = number.Scaled(Angle::kTurn, 360);
    if (!steps) return BadInput("is too large for an angle in degrees");
    return Angle::FromRaw(*steps).raw;
  }
  if (field.type == FieldType::kU64) {
    const std::optional<uint64_t> value = number.ToUnsigned();
    if (!value) return BadInput(fmt::format("must be a whole number from 0 to {}", UINT64_MAX));
    return static_cast<int64_t>(*value);
  }

  const bool fixed = field.type == FieldType::kFixed;
  if (!fixed && !number.IsWhole()) return BadInput("must be a whole number");
  const std::optional<int64_t> value = number.Scaled(fixed ? Fixed::kOne : 1);
  const auto [low, high] = RangeOf(field);
  if (!value || *value < low || *value > high) {
    return BadInput(
        fmt::format("must be from {} to the limit of {}", field.Format(low), field.Format(high)));
  }
  return *value;
}

std::vector<SourceNode> ElementsOf(const SourceNode& source) {
  if (source.kind == SourceNode::Kind::kList) return source.items;
  if (source.kind == SourceNode::Kind::kTable) return {source};

  // A comma between digits can be a decimal mark. Any other is one more way to separate words.
  std::string text = source.text;
  const auto is_digit = [&](size_t i) {
    return i < text.size() && text[i] >= '0' && text[i] <= '9';
  };
  for (size_t i = 0; i < text.size(); ++i) {
    const bool in_number = i > 0 && is_digit(i - 1) && is_digit(i + 1);
    if (std::string_view("|;[]\t\n").find(text[i]) != std::string_view::npos ||
        (text[i] == ',' && !in_number)) {
      text[i] = ' ';
    }
  }
  std::vector<SourceNode> elements;
  for (const std::string_view word : Split(text, ' ')) {
    if (Trim(word).empty()) continue;
    elements.push_back(SourceNode::Scalar(source.key, std::string(Trim(word)), source.place));
    elements.back().mark = source.mark;
  }
  return elements;
}

std::vector<SourceNode> ElementsOfVector(const SourceNode& source, size_t count) {
  std::vector<SourceNode> elements = ElementsOf(source);
  if (elements.size() != 1 || Split(source.text, ',').size() != count) return elements;
  SourceNode spaced = source;
  std::ranges::replace(spaced.text, ',', ' ');
  return ElementsOf(spaced);
}

std::vector<SourceNode> CellsOf(SourceNode row, std::span<const std::string> columns) {
  std::vector<SourceNode> cells;
  for (SourceNode& member : row.items) {
    const auto is_within = [&](const std::string& column) {
      return FoldName(column).starts_with(FoldName(member.key) + ".");
    };
    if (member.kind != SourceNode::Kind::kTable || std::ranges::none_of(columns, is_within)) {
      cells.push_back(std::move(member));
      continue;
    }
    for (SourceNode& inner : member.items) inner.key = member.key + "." + inner.key;
    std::ranges::move(CellsOf(std::move(member), columns), std::back_inserter(cells));
  }
  return cells;
}

}  // namespace phalanx
