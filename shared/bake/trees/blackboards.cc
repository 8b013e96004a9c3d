#include "bake/trees/blackboards.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/read/decimal.h"
#include "bake/read/text.h"
#include "io/spelling.h"
#include "state/field.h"

namespace phalanx {
namespace {

std::optional<int64_t> ParseNumber(std::string_view text, bool whole, int64_t most) {
  const absl::StatusOr<Decimal> number = Decimal::Parse(Trim(text));
  if (!number.ok() || (whole && !number->IsWhole())) return std::nullopt;
  const std::optional<int64_t> value = number->Scaled(whole ? 1 : Fixed::kOne);
  return value && *value <= most && *value >= -most ? value : std::nullopt;
}

// Parses a constant of any type but string.
std::optional<int64_t> Parse(const std::string& text, ValueType type) {
  if (type == ValueType::kBool) {
    const std::string word = FoldName(text);
    if (word == "true" || word == "yes" || text == "1") return 1;
    if (word == "false" || word == "no" || text == "0") return 0;
  }
  if (type == ValueType::kInt || type == ValueType::kNumber)
    return ParseNumber(text, type == ValueType::kInt, INT32_MAX);
  if (type == ValueType::kInt64) return ParseNumber(text, true, INT64_MAX);
  if (type == ValueType::kAgent && FoldName(text) == "none") return 0;
  if (const std::vector<std::string_view> parts = Split(text, ';');
      type == ValueType::kVector && parts.size() == 2) {
    const std::optional<int64_t> x = ParseNumber(parts[0], false, kMaxMapSize.raw);
    const std::optional<int64_t> y = ParseNumber(parts[1], false, kMaxMapSize.raw);
    if (x && y) return *y << 32 | static_cast<uint32_t>(*x);
  }
  return std::nullopt;
}

std::string Spell(const Variable& variable) {
  return variable.scope == PortScope::kConstant ? Quote(variable.name) : "{" + variable.name + "}";
}

}  // namespace

Blackboards::Blackboards(const std::vector<std::string>& tree_names, Diagnostics& diagnostics)
    : diagnostics_(diagnostics), strings_{{"", 0}} {
  for (const std::string& name : tree_names) strings_.emplace(name, std::ssize(strings_));
}

Variable& Blackboards::Add(std::string name, PortScope scope, const Place& place) {
  return variables_.emplace_back(Variable{std::move(name), place, scope});
}

Variable& Blackboards::Shared(const std::string& name, PortScope scope, const Place& place) {
  Variable*& variable = shared_[{scope, name}];
  if (variable == nullptr) variable = &Add(fmt::format("{}.{}", NameOf(scope), name), scope, place);
  return *variable;
}

void Blackboards::Require(Variable& variable, ValueType type, const Place& place) {
  std::optional<ValueType>& known = variable.Group().type;
  if (known && *known != type) {
    diagnostics_.Error(place, fmt::format("{} is used here as {}, and elsewhere as {}",
                                          Spell(variable), NameOf(type), NameOf(*known)));
  } else {
    known = type;
  }
}

void Blackboards::Join(Variable& a, Variable& b, const Place& place) {
  if (&a.Group() == &b.Group()) return;
  if (b.Group().type) Require(a, *b.Group().type, place);
  b.Group().link = &a.Group();
}

void Blackboards::InferFromConstants() {
  // A type must suit every constant of its group, so 1 and 2.5 make a number.
  std::map<const Variable*, std::vector<const Variable*>> untyped;
  for (Variable& variable : variables_) {
    if (variable.scope == PortScope::kConstant && !variable.Group().type)
      untyped[&variable.Group()].push_back(&variable);
  }
  for (Variable& variable : variables_) {
    const auto group = untyped.find(&variable);
    if (group == untyped.end()) continue;
    for (const ValueType type : {ValueType::kInt, ValueType::kNumber, ValueType::kInt64,
                                 ValueType::kBool, ValueType::kVector}) {
      const auto suits = [type](const Variable* constant) {
        return Parse(constant->name, type).has_value();
      };
      if (!variable.type && std::ranges::all_of(group->second, suits)) variable.type = type;
    }
    variable.type = variable.Type();
    variable.type_is_guessed = true;
  }
}

BoardSizes Blackboards::AssignOffsets() {
  std::vector<Variable*> team;
  std::vector<Variable*> global;
  for (const auto& [key, variable] : shared_)
    (key.first == PortScope::kTeam ? team : global).push_back(variable);
  return {LayOut(team, 0), LayOut(global, 0)};
}

uint32_t Blackboards::LayOut(const std::vector<Variable*>& variables, uint32_t offset) {
  std::map<ValueType, uint32_t> counts;
  for (Variable* variable : variables) {
    variable->offset = static_cast<uint16_t>(offset);
    offset += SizeOf(variable->Type(), variable->capacity);
    if (++counts[variable->Type()] == kMaxVariablesOfType + 1) {
      diagnostics_.Error(
          variable->place,
          fmt::format("{} is past the limit of {} variables of type {}", Spell(*variable),
                      kMaxVariablesOfType, NameOf(variable->Type())));
    }
    if (offset > kMaxTreeMemory) {
      diagnostics_.Error(variable->place, fmt::format("{} is past a blackboard's limit of {} bytes",
                                                      Spell(*variable), kMaxTreeMemory));
      break;
    }
  }
  return offset;
}

int64_t Blackboards::ValueOf(Variable& constant) {
  if (constant.Type() == ValueType::kString) {
    const int64_t index = strings_.emplace(constant.name, std::ssize(strings_)).first->second;
    if (index > UINT16_MAX)
      diagnostics_.Error(constant.place, "the trees are past the limit of 65535 strings");
    return index;
  }
  const std::optional<int64_t> value = Parse(constant.name, constant.Type());
  if (!value) {
    constexpr std::array kExpected = {"true or false",
                                      "a whole number",
                                      "a whole number",
                                      "a number between -32768 and 32768",
                                      "",
                                      "a point such as \"10;20\"",
                                      "an agent: {self}, {target}, another {variable} or none"};
    diagnostics_.Error(constant.place,
                       fmt::format("{} is not {}", Spell(constant),
                                   kExpected[static_cast<size_t>(constant.Type())]));
  }
  return value.value_or(0);
}

}  // namespace phalanx
