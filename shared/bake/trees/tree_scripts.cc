#include "bake/trees/tree_scripts.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "io/spelling.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// A game may have taken a built-in's name.
const NodeType* BuiltInNode(const Registry& registry, const std::string& name) {
  for (const std::string& spelling : {kBuiltInPrefix + name, name}) {
    const NodeType* type = registry.FindNodeType(spelling);
    if (type != nullptr && type->rules.first > 1) return type;
  }
  return nullptr;
}

bool IsNumeric(ValueType type) { return type <= ValueType::kNumber; }

Draft DraftWith(const NodeType* type, const Place& place, std::initializer_list<int64_t> ports) {
  Draft draft{.type = type, .place = place};
  for (const int64_t known : ports)
    draft.ports.push_back({.known = known, .type = &type->ports[draft.ports.size()]});
  return draft;
}

// Numbers the nodes in the order in which they will be written, and links each guard that has an
// _onHalted to the one before.
struct HaltLinker {
  const NodeType* guard;
  DraftPort* link;
  int64_t linked = 0;
  int64_t number = 0;

  void Visit(Draft& draft) {
    ++number;
    if (draft.type == guard &&
        (draft.ports[0].known >> static_cast<int>(GuardScript::kOnHalted) & 1) != 0) {
      link->known = number - linked;
      link = &draft.ports[1];
      linked = number;
    }
    for (Draft& child : draft.children) Visit(child);
  }
};

}  // namespace

TreeScripts::TreeScripts(const Registry& registry, Blackboards& boards, Diagnostics& diagnostics)
    : registry_(registry),
      boards_(boards),
      diagnostics_(diagnostics),
      term_(BuiltInNode(registry, "ScriptTerm")),
      guard_(BuiltInNode(registry, "ScriptGuard")),
      halts_(BuiltInNode(registry, "ScriptHalts")) {}

std::string_view TreeScripts::ScriptPortOf(const NodeType& type) const {
  for (const char* name : {"Script", "ScriptCondition", "Precondition"}) {
    if (type.name().ends_with(name) && &type == BuiltInNode(registry_, name))
      return type.ports[0].name;
  }
  return {};
}

bool TreeScripts::IsGuardAttribute(std::string_view attribute) {
  return attribute.starts_with('_') &&
         std::ranges::count(SplitNames(NamesOf(GuardScript{})), attribute) > 0;
}

Draft TreeScripts::Lower(const TreeElement& element, const std::string& attribute,
                         const Lookup& lookup) {
  const Place& place = element.attribute_places.at(attribute);
  const std::string& code = *element.Find(attribute);
  const absl::StatusOr<ParsedTerm> parsed = ParseTreeScript(code);
  if (!parsed.ok()) diagnostics_.Error(place, attribute + ": " + Message(parsed.status()));
  Value value;
  Draft draft = LowerTerm(parsed.value_or(ParsedTerm{}), place, lookup, value);
  draft.label = fmt::format("{}: {}", attribute, code);
  return draft;
}

Draft TreeScripts::Guard(Draft node, const TreeElement& element, const Lookup& lookup) {
  if (guard_ == nullptr || std::ranges::none_of(element.attributes, [](const auto& attribute) {
        return IsGuardAttribute(attribute.first) && !attribute.second.empty();
      })) {
    return node;
  }
  Draft guard = DraftWith(guard_, element.place, {0, 0});
  guard.children.push_back(std::move(node));
  int64_t bit = 1;
  for (const std::string_view attribute : SplitNames(NamesOf(GuardScript{}))) {
    if (const std::string* code = element.Find(attribute); code != nullptr && !code->empty()) {
      guard.ports[0].known |= bit;
      guard.children.push_back(Lower(element, std::string(attribute), lookup));
    }
    bit *= 2;
  }
  return guard;
}

Draft TreeScripts::WatchHalts(Draft root) const {
  if (halts_ == nullptr) return root;
  Draft watcher = DraftWith(halts_, root.place, {0});
  HaltLinker{guard_, watcher.ports.data()}.Visit(root);
  if (watcher.ports[0].known == 0) return root;
  watcher.children.push_back(std::move(root));
  return watcher;
}

Draft TreeScripts::LowerTerm(const ParsedTerm& term, const Place& place, const Lookup& lookup,
                             Value& value) {
  Draft draft = DraftWith(term_, place, {static_cast<int64_t>(term.op), term.number});
  std::vector<Value> operands(term.children.size());
  for (size_t i = 0; i < operands.size(); ++i)
    draft.children.push_back(LowerTerm(term.children[i], place, lookup, operands[i]));
  const bool is_text = term.literal >= ParsedTerm::Literal::kText;
  if (term.name.empty() && !is_text) {
    value = Combine(term.op, operands, place);
    value.has_fraction |= term.literal == ParsedTerm::Literal::kFraction;
    return draft;
  }
  Variable& variable =
      is_text ? boards_.Add(term.name, PortScope::kConstant, place) : lookup(term.name);
  draft.ports[1].variable = &variable;
  if (term.literal == ParsedTerm::Literal::kNoAgent) variable.type = ValueType::kAgent;
  value = {.variables = {&variable}};
  if (term.op == TermOperator::kLoad) {
    if (!is_text) reads_.push_back({term.name, &variable, place});
    return draft;
  }
  if (variable.scope == PortScope::kConstant || variable.scope == PortScope::kSelf)
    diagnostics_.Error(
        place, fmt::format("the script changes {}, which is a constant here", Quote(term.name)));
  variable.is_bound = true;
  Relate(variable,
         term.op == TermOperator::kIncrease
             ? Combine(TermOperator::kAdd, {value, operands[0]}, place)
             : operands[0],
         true, place);
  return draft;
}

TreeScripts::Value TreeScripts::Combine(TermOperator op, const std::vector<Value>& operands,
                                        const Place& place) {
  using enum TermOperator;
  if (op == kSequence) return operands.back();
  Value value{.is_computed = op != kChoose, .has_fraction = op == kDivide};
  if (op == kEqual || op == kUnequal) {
    for (size_t side = 0; side < 2; ++side) {
      for (Variable* variable : operands[side].variables)
        Relate(*variable, operands[1 - side], false, place);
    }
    return value;
  }
  // Any type is true unless it is zero, as an agent is unless it is none.
  if (op == kNot || op == kAnd || op == kOr) return value;
  for (const Value& operand : std::span(operands).subspan(op == kChoose ? 1 : 0)) {
    if (op != kChoose) RequireNumbers(operand, place);
    if (op >= kLess && op <= kAtLeast) continue;
    value.is_computed |= operand.is_computed;
    value.has_fraction |= operand.has_fraction;
    std::ranges::copy(operand.inputs, std::back_inserter(value.inputs));
    std::ranges::copy(operand.variables,
                      std::back_inserter(op == kChoose ? value.variables : value.inputs));
  }
  return value;
}

void TreeScripts::Relate(Variable& variable, const Value& value, bool assigns, const Place& place) {
  if (value.is_computed) numbers_.push_back({&variable, place});
  // A quoted constant is read as the variable's type, as a port's is.
  for (Variable* other : value.variables) {
    if (other->scope == PortScope::kConstant && !other->is_bound)
      boards_.Join(variable, *other, place);
  }
  relations_.push_back({&variable, value, assigns, place});
}

void TreeScripts::RequireNumbers(const Value& value, const Place& place) {
  for (Variable* variable : value.variables) numbers_.push_back({variable, place});
}

// A variable with no type takes that of what it is given or compared with. An int that no port
// asked for becomes a number once it is given a fraction. Says whether anything changed.
bool TreeScripts::Infer(const Relation& relation) {
  Variable& group = relation.variable->Group();
  const Value& value = relation.value;
  const auto is_number = [](Variable* other) { return other->Group().type == ValueType::kNumber; };
  const bool fraction = value.has_fraction || std::ranges::any_of(value.inputs, is_number) ||
                        std::ranges::any_of(value.variables, is_number);
  std::optional<ValueType> type;
  if (value.is_computed) type = ValueType::kInt;
  bool changed = false;
  for (Variable* other : value.variables) {
    Variable& others = other->Group();
    if (others.type) type = others.type;
    // A value that nothing else types, such as a subtree's port, has the variable's.
    if (!others.type && group.type) {
      others.type = group.type;
      others.type_is_guessed = changed = true;
    }
  }
  if (fraction) type = ValueType::kNumber;
  const bool widens =
      relation.assigns && fraction && group.type_is_guessed && group.type == ValueType::kInt;
  if (!type || (group.type && !widens)) return changed;
  group.type = type;
  group.type_is_guessed = true;
  return true;
}

void TreeScripts::ResolveTypes() {
  boards_.InferFromConstants();
  const auto settle = [this](bool assignments_only) {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Relation& relation : relations_)
        changed |= (relation.assigns || !assignments_only) && Infer(relation);
    }
  };
  settle(true);
  settle(false);
  for (const auto& [variable, place] : numbers_) {
    if (!variable->Group().type) variable->Group().type = ValueType::kInt;
  }
  settle(false);
  CheckTypes();
  WarnOfUnsetVariables();
}

void TreeScripts::CheckTypes() {
  for (const auto& [variable, place] : numbers_) {
    if (IsNumeric(variable->Type())) continue;
    diagnostics_.Error(place, fmt::format("the script uses {} as a number, and its type is {}",
                                          Quote(variable->name), NameOf(variable->Type())));
  }
  for (const auto& [variable, value, assigns, place] : relations_) {
    for (Variable* other : value.variables) {
      if (other->Type() == variable->Type() ||
          (IsNumeric(other->Type()) && IsNumeric(variable->Type())))
        continue;
      diagnostics_.Error(place, fmt::format("the script mixes {}, of type {}, with {}, of type {}",
                                            Quote(variable->name), NameOf(variable->Type()),
                                            Quote(other->name), NameOf(other->Type())));
    }
  }
}

// A subtree is also drafted by itself, with its ports unset, so one use that sets it is enough.
void TreeScripts::WarnOfUnsetVariables() {
  std::set<std::string> settled;
  const auto key = [](const Read& read) { return read.place.ToString() + read.name; };
  for (const Read& read : reads_) {
    if (read.variable->is_bound) settled.insert(key(read));
  }
  for (const Read& read : reads_) {
    if (!settled.insert(key(read)).second) continue;
    diagnostics_.Warn(read.place,
                      fmt::format("the script reads {}, which nothing sets, so it is always zero",
                                  Quote(read.name)));
  }
}

}  // namespace phalanx
