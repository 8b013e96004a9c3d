#pragma once

#include <array>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bake/read/diagnostics.h"
#include "sim/content/tree.h"

namespace phalanx {

// A blackboard variable, or a constant. Its type comes from the ports that it is tied to.
struct Variable {
  std::string name;  // For a constant, its text.
  Place place;
  PortScope scope = PortScope::kConstant;
  uint8_t capacity = 0;
  uint16_t offset = 0;

  // Variables that must share a type form a union-find group, whose representative holds the type.
  std::optional<ValueType> type;
  Variable* link = nullptr;
  bool type_is_guessed = false;  // From constants or scripts, and not from a port.
  bool is_bound = false;         // A port names it, or a script changes it.

  Variable& Group() { return link != nullptr ? link->Group() : *this; }

  // A variable that no port gives a type takes the type of a constant in its group, or else is a
  // string.
  ValueType Type() { return Group().type.value_or(ValueType::kString); }
};

// Infers the types and offsets of the variables of all trees, and the values of their constants.
class Blackboards {
 public:
  Blackboards(const std::vector<std::string>& tree_names, Diagnostics& diagnostics);

  Variable& Add(std::string name, PortScope scope, const Place& place);

  // The one variable of that name on the teams' or the global blackboard.
  Variable& Shared(const std::string& name, PortScope scope, const Place& place);

  void Require(Variable& variable, ValueType type, const Place& place);
  void Join(Variable& a, Variable& b, const Place& place);

  // Gives each group that has constants and no type the first type that suits them all.
  void InferFromConstants();

  // Call once every type is known. Assigns the offsets of the shared variables.
  BoardSizes AssignOffsets();

  // Assigns consecutive offsets from `offset`, and returns the end offset.
  uint32_t LayOut(const std::vector<Variable*>& variables, uint32_t offset);

  int64_t ValueOf(Variable& constant);

 private:
  Diagnostics& diagnostics_;
  std::deque<Variable> variables_;
  std::map<std::pair<PortScope, std::string>, Variable*> shared_;
  std::map<std::string, int64_t> strings_;
};

}  // namespace phalanx
