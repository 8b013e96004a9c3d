#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "math/vector.h"
#include "sim/content/pack.h"

namespace phalanx {

// A script's numbers are decimal, with four places, so that 0.1 + 0.2 is 0.3.
constexpr int64_t kScriptOne = 10'000;
constexpr int64_t kLargestScriptNumber = 1'000'000'000 * kScriptOne;
constexpr size_t kLongestScriptText = 512;  // Bytes.

/// `bits` is a number in ten-thousandths, a point's two coordinates, an agent's id, a row, or a run
/// of text.
struct ScriptValue {
  static constexpr int64_t kNone = -1;  // For a row and for an agent.

  int64_t bits = 0;
  ScriptType type = ScriptType::kNothing;
  std::array<uint8_t, 7> spare{};

  static ScriptValue Whole(int64_t number) { return {number * kScriptOne, ScriptType::kNumber}; }
  static ScriptValue Of(Fixed number);
  static ScriptValue Of(bool truth) { return {truth ? 1 : 0, ScriptType::kBool}; }
  static ScriptValue Of(AgentId id) { return {id ? int64_t{id.raw} : kNone, ScriptType::kAgent}; }
  template <class Row>
  static ScriptValue Of(ScriptType type, Ref<Row> ref) {
    return {ref ? int64_t{ref.index} : kNone, type};
  }
  static ScriptValue Pair(ScriptType type, int64_t high, int64_t low) {
    return {static_cast<int64_t>(static_cast<uint64_t>(high) << 32 | static_cast<uint32_t>(low)),
            type};
  }

  // A point's x and y, as numbers; a text's first byte and length.
  int32_t high() const { return static_cast<int32_t>(bits >> 32); }
  int32_t low() const { return static_cast<int32_t>(bits); }
  bool has_text() const { return type == ScriptType::kText || type == ScriptType::kPhrase; }

  void Describe(auto& f) const {
    f("bits", bits);
    f("type", type);
    f("spare", spare).Range(0, 0);
  }
};

// A value that owns its text, for passing out of the state and into it.
struct OwnedValue {
  ScriptValue value;
  std::string text;
};

constexpr bool IsRow(ScriptType type) {
  return type >= ScriptType::kTeam && type != ScriptType::kTroops && type != ScriptType::kAny;
}

// Every type for which that holds, in order.
inline constexpr auto kRowTypes = [] {
  std::array<ScriptType,
             static_cast<size_t>(ScriptType::kClip) - static_cast<size_t>(ScriptType::kTeam)>
      types{};
  auto type = static_cast<uint8_t>(ScriptType::kTeam);
  for (ScriptType& entry : types) {
    if (!IsRow(static_cast<ScriptType>(type))) ++type;
    entry = static_cast<ScriptType>(type++);
  }
  return types;
}();

// Whether a parameter of one type takes a value of another.
bool Takes(ScriptType parameter, ScriptType value);

// The table behind a type for which IsRow holds.
std::string_view TableOfType(ScriptType type);
uint32_t RowsOf(const Pack& pack, ScriptType type);
std::string_view NameOfRow(const Pack& pack, ScriptType type, uint32_t row);

// Whether the bits are possible for the type, given how many bytes of text there are.
bool IsValidValue(const Pack& pack, ScriptValue value, size_t text_bytes);

// The nearest Fixed to a number, within what a Fixed holds.
Fixed ToFixed(int64_t number);

// For the five arithmetic opcodes. Nothing if the result is too large or the divisor is zero.
std::optional<int64_t> Calculate(Opcode opcode, int64_t left, int64_t right);

// A value as a player would read it: "2.5", "red", "(10, 20)". Not for a text.
std::string Spell(const Pack& pack, ScriptValue value);

// A list of values as printable text. A phrase is such a list, and so is an answer from Lua.
void AppendEncoded(ScriptValue value, std::string_view text, std::string& out);
std::optional<std::vector<OwnedValue>> DecodeValues(std::string_view encoded);

}  // namespace phalanx
