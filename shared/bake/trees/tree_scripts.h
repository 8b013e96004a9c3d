#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bake/trees/script_parser.h"
#include "bake/trees/tree_draft.h"

namespace phalanx {

// Lowers the scripts in trees to the nodes of sim/ai/nodes/scripts.cc, and infers the types of the
// variables that only scripts use.
class TreeScripts {
 public:
  using Lookup = std::function<Variable&(const std::string& name)>;

  TreeScripts(const Registry& registry, Blackboards& boards, Diagnostics& diagnostics);

  // The port of a node that holds a script, which becomes the node's first child; or empty.
  std::string_view ScriptPortOf(const NodeType& type) const;
  static bool IsGuardAttribute(std::string_view attribute);

  // The script in one of an element's attributes.
  Draft Lower(const TreeElement& element, const std::string& attribute, const Lookup& lookup);
  // Wraps a node in its element's attributes such as _skipIf, if that has any.
  Draft Guard(Draft node, const TreeElement& element, const Lookup& lookup);
  // Wraps a tree's root in what runs its _onHalted scripts, if it has any.
  Draft WatchHalts(Draft root) const;

  // Call it once every tree is drafted.
  void ResolveTypes();

 private:
  // What a term's value may be: that of some variables, and perhaps a number that it works out.
  struct Value {
    std::vector<Variable*> variables;
    bool is_computed = false;
    // Of what it works out: whether that may have a fraction, and the variables that go into it.
    bool has_fraction = false;
    std::vector<Variable*> inputs;
  };
  // A variable is given a value, or compared with one.
  struct Relation {
    Variable* variable;
    Value value;
    bool assigns;
    Place place;
  };
  struct Use {
    Variable* variable;
    Place place;
  };
  struct Read {
    std::string name;  // In the script; a subtree's port may tie it to another.
    Variable* variable;
    Place place;
  };

  Draft LowerTerm(const ParsedTerm& term, const Place& place, const Lookup& lookup, Value& value);
  Value Combine(TermOperator op, const std::vector<Value>& operands, const Place& place);
  void Relate(Variable& variable, const Value& value, bool assigns, const Place& place);
  void RequireNumbers(const Value& value, const Place& place);
  static bool Infer(const Relation& relation);
  void CheckTypes();
  void WarnOfUnsetVariables();

  const Registry& registry_;
  Blackboards& boards_;
  Diagnostics& diagnostics_;
  const NodeType* term_;  // These three are null under rules 1.
  const NodeType* guard_;
  const NodeType* halts_;
  std::vector<Relation> relations_;
  std::vector<Use> numbers_;  // Variables that must be bools, ints or numbers.
  std::vector<Read> reads_;
};

}  // namespace phalanx
