#include "sim/script/value.h"

#include <algorithm>
#include <cstdlib>

namespace phalanx {
namespace {

int64_t DivideToNearest(int64_t a, int64_t b) { return (a + (a < 0 ? -b : b) / 2) / b; }

std::string SpellNumber(int64_t number) {
  const int64_t size = std::abs(number);
  std::string digits = (number < 0 ? "-" : "") + std::to_string(size / kScriptOne);
  if (size % kScriptOne == 0) return digits;
  digits += '.' + std::to_string(kScriptOne + size % kScriptOne).substr(1);
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

// Reads digits up to a delimiter, and moves past both.
bool TakeDigits(std::string_view& text, char mark, uint64_t& number) {
  const size_t end = text.find(mark);
  if (end == 0 || end > 20) return false;
  number = 0;
  for (const char digit : text.substr(0, end)) {
    if (digit < '0' || digit > '9') return false;
    number = number * 10 + static_cast<uint64_t>(digit - '0');
  }
  text.remove_prefix(end + 1);
  return true;
}

auto WithNamedTable(const Pack& pack, ScriptType type, const auto& visit) {
  switch (type) {
    case ScriptType::kTeam:
      return visit(pack.teams);
    case ScriptType::kGroup:
      return visit(pack.script.groups);
    case ScriptType::kPlayer:
      return visit(pack.slots);
    case ScriptType::kUnit:
      return visit(pack.units);
    case ScriptType::kArea:
      return visit(pack.areas);
    case ScriptType::kGate:
      return visit(pack.gates);
    case ScriptType::kTimeline:
      return visit(pack.timelines.all);
    case ScriptType::kSignal:
      return visit(pack.timelines.signals);
    case ScriptType::kBuff:
      return visit(pack.buffs);
    case ScriptType::kSource:
      return visit(pack.sources);
    case ScriptType::kStructure:
      return visit(pack.structures);
    case ScriptType::kSite:
      return visit(pack.sites);
    case ScriptType::kResource:
      return visit(pack.resources);
    case ScriptType::kAction:
      return visit(pack.actions);
    case ScriptType::kClip:
      return visit(pack.clips);
    default:
      return visit(pack.script.blocks);
  }
}

}  // namespace

ScriptValue ScriptValue::Of(Fixed number) {
  return {DivideToNearest(number.raw * kScriptOne, Fixed::kOne), ScriptType::kNumber};
}

bool Takes(ScriptType parameter, ScriptType value) {
  using enum ScriptType;
  if (parameter == kAny) return value != kNothing;
  if (parameter == kTroops)
    return value == kTeam || value == kGroup || value == kPlayer || value == kAgent;
  return parameter == value || (parameter == kPhrase && value == kText);
}

std::string_view TableOfType(ScriptType type) {
  static const Pack blank;
  return WithNamedTable(blank, type, []<class Row>(const Column<Row>&) { return Row::kTable; });
}

uint32_t RowsOf(const Pack& pack, ScriptType type) {
  // Rules 1 has clips, but its scripts cannot name them.
  if (type == ScriptType::kClip && pack.rules() < 2) return 0;
  return WithNamedTable(pack, type, [](const auto& table) { return table.rows(); });
}

std::string_view NameOfRow(const Pack& pack, ScriptType type, uint32_t row) {
  return WithNamedTable(pack, type, [&]<class Row>(const Column<Row>& table) {
    if constexpr (std::is_same_v<Row, ScriptBlock>) {
      return pack.script.Read(table[row].label);
    } else if constexpr (requires { table[row].label; }) {
      return pack.Read(table[row].label);
    } else {
      return pack.Read(table[row].name);
    }
  });
}

bool IsValidValue(const Pack& pack, ScriptValue value, size_t text_bytes) {
  if (value.has_text()) {
    return value.high() >= 0 && value.low() >= 0 && value.low() <= int64_t{kLongestScriptText} &&
           int64_t{value.high()} + value.low() <= static_cast<int64_t>(text_bytes);
  }
  if (IsRow(value.type))
    return value.bits >= ScriptValue::kNone && value.bits < RowsOf(pack, value.type);
  return value.type == ScriptType::kPoint ||
         (value.bits >= -kLargestScriptNumber && value.bits <= kLargestScriptNumber);
}

Fixed ToFixed(int64_t number) {
  const int64_t raw = DivideToNearest(number * Fixed::kOne, kScriptOne);
  return Fixed::FromRaw(std::clamp<int64_t>(raw, -INT32_MAX, INT32_MAX));
}

std::optional<int64_t> Calculate(Opcode opcode, int64_t left, int64_t right) {
  int64_t result = opcode == Opcode::kAdd ? left + right : left - right;
  if (opcode == Opcode::kMultiply) {
    const int64_t whole = left / kScriptOne;
    if (whole != 0 && std::abs(right) > kLargestScriptNumber / std::abs(whole)) return std::nullopt;
    result = whole * right + left % kScriptOne * right / kScriptOne;
  } else if (opcode == Opcode::kDivide || opcode == Opcode::kRemainder) {
    if (right == 0) return std::nullopt;
    result = opcode == Opcode::kDivide ? left * kScriptOne / right : left % right;
  }
  if (std::abs(result) > kLargestScriptNumber) return std::nullopt;
  return result;
}

std::string Spell(const Pack& pack, ScriptValue value) {
  if (value.type == ScriptType::kNumber) return SpellNumber(value.bits);
  if (value.type == ScriptType::kBool) return value.bits != 0 ? "true" : "false";
  if (value.type == ScriptType::kPoint)
    return '(' + SpellNumber(value.high()) + ", " + SpellNumber(value.low()) + ')';
  if (value.bits == ScriptValue::kNone) return "none";
  // An id would tell a streamed client how many agents the world has.
  if (!IsRow(value.type)) return "someone";
  return std::string(NameOfRow(pack, value.type, static_cast<uint32_t>(value.bits)));
}

void AppendEncoded(ScriptValue value, std::string_view text, std::string& out) {
  out += std::to_string(static_cast<int>(value.type)) + ':';
  out += std::to_string(value.has_text() ? text.size() : static_cast<uint64_t>(value.bits)) + ';';
  if (value.has_text()) out += text;
}

std::optional<std::vector<OwnedValue>> DecodeValues(std::string_view encoded) {
  std::vector<OwnedValue> values;
  while (!encoded.empty()) {
    uint64_t type = 0;
    uint64_t bits = 0;
    if (!TakeDigits(encoded, ':', type) || !TakeDigits(encoded, ';', bits) ||
        type == static_cast<uint64_t>(ScriptType::kTroops) ||
        type > static_cast<uint64_t>(kRowTypes.back())) {
      return std::nullopt;
    }
    OwnedValue& next = values.emplace_back();
    next.value = {static_cast<int64_t>(bits), static_cast<ScriptType>(type)};
    if (!next.value.has_text()) continue;
    if (bits > encoded.size()) return std::nullopt;
    next.text = encoded.substr(0, static_cast<size_t>(bits));
    encoded.remove_prefix(next.text.size());
  }
  return values;
}

}  // namespace phalanx
