#include "bake/trees/tree_draft.h"

#include <fmt/core.h>

#include <algorithm>

#include "bake/bind/rules_choice.h"
#include "bake/trees/tree_scripts.h"
#include "io/spelling.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

using Form = PortType::Form;

// The variable scope of one instance of a tree.
struct VariableScope {
  std::string tree;
  VariableScope* caller = nullptr;
  bool shares_callers = false;
  std::map<std::string, Variable*> variables;
  std::set<std::string> used;
};

bool IsBraced(const std::string& text) {
  return text.size() > 2 && text.front() == '{' && text.back() == '}';
}

// A number, a point, true or false, none of which could be meant as a variable's name.
bool IsLiteral(const std::string& text) {
  const bool is_numeric = text.find_first_of("0123456789") != std::string::npos &&
                          text.find_first_not_of("0123456789+-.; ") == std::string::npos;
  return is_numeric || FoldName(text) == "true" || FoldName(text) == "false";
}

uint32_t CountNodes(const Draft& draft) {
  uint32_t count = 1;
  for (const Draft& child : draft.children) count += CountNodes(child);
  return count;
}

uint32_t CountLevels(const Draft& draft) {
  uint32_t below = 0;
  for (const Draft& child : draft.children) below = std::max(below, CountLevels(child));
  return 1 + below;
}

// Checks XML elements against their nodes' declarations, and binds their ports to variables.
class Drafter {
 public:
  Drafter(const TreeLibrary& library, const Registry& registry, const Binder& binder,
          const Pack& pack, Blackboards& boards, Diagnostics& diagnostics)
      : library_(library),
        registry_(registry),
        binder_(binder),
        boards_(boards),
        diagnostics_(diagnostics),
        rules_(pack.rules()),
        names_(library.names()),
        scripts_(registry, boards, diagnostics) {
    self_ = &boards.Add("self", PortScope::kSelf, {});
    target_ = &boards.Add("target", PortScope::kAgent, {});
    self_->type = target_->type = ValueType::kAgent;
    self_->is_bound = target_->is_bound = true;
    for (const Skill& skill : pack.skills) {
      if (skill.tree) nameable_.insert(names_[skill.tree.index]);
    }
    for (const auto& [name, tree] : library.trees()) FindNamedTrees(tree);
  }

  DraftTree DraftOf(const std::string& name) {
    nodes_ = 0;
    own_variables_.clear();
    VariableScope frame{name};
    const size_t errors = diagnostics_.count();
    Draft root = scripts_.WatchHalts(DraftNode(library_.trees().at(name).children[0], frame, 1));
    if (diagnostics_.count() == errors &&
        (CountNodes(root) > kMaxTreeNodes || CountLevels(root) > kMaxTreeDepth))
      ReportTooLarge(name, "subtrees and scripts");
    return {std::move(root), own_variables_};
  }

  void ResolveTypes() { scripts_.ResolveTypes(); }

 private:
  void ReportTooLarge(const std::string& tree, std::string_view parts) {
    diagnostics_.Error(
        library_.trees().at(tree).place,
        fmt::format("with its {}, the tree {} is past the limit of {} nodes or {} levels", parts,
                    Quote(tree), kMaxTreeNodes, kMaxTreeDepth));
  }

  // A variable can name only a tree that a skill's row or some constant names.
  void FindNamedTrees(const TreeElement& element) {
    const NodeType* type = registry_.FindNodeType(element.tag);
    const auto is_choice = [type](const std::string& key) {
      return type != nullptr && std::ranges::any_of(type->ports, [&](const PortType& port) {
               return port.name == key && (port.form == Form::kRow || port.form == Form::kChoice);
             });
    };
    for (const auto& [key, value] : element.attributes) {
      if (key != "ID" && key != "name" && !is_choice(key) && library_.trees().contains(value))
        nameable_.insert(value);
    }
    for (const TreeElement& child : element.children) FindNamedTrees(child);
  }

  Variable& Lookup(const std::string& name, VariableScope& frame, const Place& place) {
    if (name == "self") return *self_;
    if (name == "target") return *target_;
    if (name.starts_with('@')) return boards_.Shared(name.substr(1), PortScope::kGlobal, place);
    if (name.starts_with("global."))
      return boards_.Shared(name.substr(7), PortScope::kGlobal, place);
    if (name.starts_with("team.")) return boards_.Shared(name.substr(5), PortScope::kTeam, place);
    frame.used.insert(name);
    Variable*& variable = frame.variables[name];
    if (variable != nullptr) return *variable;
    if (frame.shares_callers && !name.starts_with('_'))
      return *(variable = &Lookup(name, *frame.caller, place));
    variable = &boards_.Add(name, PortScope::kAgent, place);
    own_variables_.push_back(variable);
    return *variable;
  }

  // "{x}" is a variable, and "{=}" the one with the port's own name. Where only a variable will do,
  // the braces may be left out.
  Variable& BindPort(const std::string& text, std::string_view port, bool bare_is_variable,
                     VariableScope& frame, const Place& place) {
    const auto bound = [](Variable& variable) -> Variable& {
      variable.is_bound = true;
      return variable;
    };
    if (text == "{=}" || text == "=") return bound(Lookup(std::string(port), frame, place));
    if (IsBraced(text)) return bound(Lookup(text.substr(1, text.size() - 2), frame, place));
    if (bare_is_variable && !text.empty()) return bound(Lookup(text, frame, place));
    return bound(boards_.Add(text, PortScope::kConstant, place));
  }

  int64_t Choose(const PortType& port, const std::string& text, const Place& place) {
    std::vector<std::string> names;
    if (port.form == Form::kRow) {
      if (const std::optional<uint32_t> row = binder_.Find(port.names, text)) return *row;
      names = binder_.NamesIn(port.names);
    } else {
      for (const std::string_view choice : SplitNames(port.names)) {
        if (FoldName(choice) == FoldName(text)) return std::ssize(names);
        names.emplace_back(choice);
      }
    }
    diagnostics_.Error(
        place, fmt::format("{}: {} is not one of the {}{}", port.name, Quote(text),
                           port.form == Form::kRow ? port.names : "choices", Suggest(text, names)));
    return -1;
  }

  void DraftPorts(const TreeElement& element, VariableScope& frame, Draft& draft) {
    Variable* untyped = nullptr;
    for (const PortType& port : draft.type->ports) {
      const std::string* given = element.Find(port.name);
      if (given != nullptr && given->empty() && port.fallback != nullptr)
        given = nullptr;  // The editor saves an unset port as empty.
      if (port.first_rules > binder_.rules()) {
        if (given != nullptr && *given != port.fallback)
          diagnostics_.Error(element.place, NeedsRules(port.name, port.first_rules));
        continue;
      }
      DraftPort& tied = draft.ports.emplace_back(DraftPort{.type = &port});
      if (given == nullptr && port.fallback == nullptr) {
        diagnostics_.Error(element.place, fmt::format("{} needs the attribute {}",
                                                      draft.type->name(), Quote(port.name)));
        tied.known = -1;
        continue;
      }
      const std::string text = given != nullptr ? *given : port.fallback;
      if (port.form == Form::kChoice || port.form == Form::kRow) {
        tied.known = Choose(port, text, element.place);
        continue;
      }
      if (text.empty() && port.output && port.fallback != nullptr) continue;
      Variable& variable =
          *(tied.variable = &BindPort(text, port.name, port.output, frame, element.place));
      if (port.output &&
          (variable.scope == PortScope::kConstant || variable.scope == PortScope::kSelf)) {
        diagnostics_.Error(element.place, fmt::format("{} is written to, and {} is a constant here",
                                                      port.name, Quote(text)));
      }
      if (port.form == Form::kValue) {
        boards_.Require(variable, port.type, element.place);
      } else {
        if (untyped != nullptr) boards_.Join(*untyped, variable, element.place);
        untyped = &variable;
      }
    }
  }

  void Declare(const TreeElement& element, VariableScope& frame, Draft& draft) {
    if (draft.ports[0].variable == nullptr || draft.ports[1].known < 0) return;
    Variable& variable = BindPort(*element.Find("key"), "key", true, frame, element.place);
    boards_.Require(variable, static_cast<ValueType>(draft.ports[1].known), element.place);
    Variable& given = *draft.ports[2].variable;
    const int64_t capacity = given.scope == PortScope::kConstant ? boards_.ValueOf(given) : -1;
    const bool plain =
        &variable == self_ || &variable == target_ || variable.scope == PortScope::kConstant;
    if (capacity < 0 || capacity > (plain ? 0 : UINT8_MAX) ||
        (variable.capacity != 0 && variable.capacity != capacity)) {
      diagnostics_.Error(
          element.place,
          "capacity must be a constant from 0 to 255, the same wherever the variable is declared");
    } else {
      variable.capacity = static_cast<uint8_t>(capacity);
    }
  }

  static bool IsRunning(const std::string& tree, const VariableScope* frame) {
    return frame != nullptr && (frame->tree == tree || IsRunning(tree, frame->caller));
  }

  // Whether a tree is being expanded already, or leads through SubTrees to one that is.
  bool WouldRecurse(const std::string& tree, const VariableScope& frame) const {
    std::set<std::string> reached = {tree};
    std::vector<const TreeElement*> unread = {&library_.trees().at(tree)};
    while (!unread.empty()) {
      const TreeElement& element = *unread.back();
      unread.pop_back();
      for (const TreeElement& child : element.children) unread.push_back(&child);
      const std::string* id = element.tag.starts_with("SubTree") ? element.Find("ID") : nullptr;
      const std::optional<uint32_t> row =
          id != nullptr ? binder_.Find(Tree::kTable, *id) : std::nullopt;
      if (row && reached.insert(names_[*row]).second)
        unread.push_back(&library_.trees().at(names_[*row]));
    }
    return std::ranges::any_of(reached,
                               [&](const std::string& name) { return IsRunning(name, &frame); });
  }

  // Expands a subtree call. Its variables are private, except those that the element's other
  // attributes remap.
  Draft DraftCall(const TreeElement& element, const std::string& tree, VariableScope& caller,
                  uint32_t depth) {
    VariableScope frame{tree, &caller};
    for (const auto& [key, value] : element.attributes) {
      if (key == "_autoremap" || key == "__autoremap" || key == "__shared_blackboard") {
        frame.shares_callers = FoldName(value) == "true" || value == "1";
        if (!frame.shares_callers && FoldName(value) != "false" && value != "0") {
          diagnostics_.Error(element.place,
                             fmt::format("{}: {} is not true or false", key, Quote(value)));
        }
      } else if (key == "self" || key == "target") {
        diagnostics_.Error(
            element.place,
            fmt::format("{{{}}} is the same in every tree, and cannot be remapped", key));
      } else if (key != "ID" && key != "name" && !key.starts_with('_') &&
                 (key != "tree" || element.tag.starts_with("SubTree"))) {
        const bool bare_is_variable =
            element.version_3 && element.tag == "SubTree" && (rules_ == 1 || !IsLiteral(value));
        frame.variables[key] = &BindPort(value, key, bare_is_variable, caller, element.place);
      }
    }
    if (rules_ > 1 && element.tag.starts_with("SubTree") && !frame.shares_callers) {
      for (const auto& [key, port] : library_.DefaultsOf(tree)) {
        if (!frame.variables.contains(key))
          frame.variables[key] = &BindPort(port.value, key, false, caller, port.place);
      }
    }
    const size_t errors = diagnostics_.count();
    Draft root = DraftNode(library_.trees().at(tree).children[0], frame, depth + 1);
    if (!element.tag.starts_with("SubTree") || diagnostics_.count() != errors) return root;
    const std::vector<std::string> used(frame.used.begin(), frame.used.end());
    for (const auto& [key, value] : element.attributes) {
      if (!frame.variables.contains(key) || frame.used.contains(key)) continue;
      diagnostics_.Error(element.attribute_places.at(key),
                         fmt::format("the tree {} has no variable {}{}", Quote(tree), Quote(key),
                                     Suggest(key, used)));
    }
    return root;
  }

  void DraftReference(const TreeElement& element, VariableScope& frame, uint32_t depth,
                      Draft& draft) {
    if (draft.type->name() == "SubTree") {
      if (draft.ports[0].known < 0) return;
      const std::string& tree = names_[draft.ports[0].known];
      if (IsRunning(tree, &frame)) {
        return diagnostics_.Error(element.place,
                                  fmt::format("the tree {} would run inside itself", Quote(tree)));
      }
      draft.label = tree;
      draft.children.push_back(DraftCall(element, tree, frame, depth));
      return;
    }
    if (const Variable* given = draft.ports[0].variable;
        given != nullptr && given->scope == PortScope::kConstant && !given->name.empty() &&
        !library_.trees().contains(given->name)) {
      diagnostics_.Error(element.place,
                         fmt::format("tree: {} is not one of the trees{}", Quote(given->name),
                                     Suggest(given->name, names_)));
    }
    const NodeType* subtree = registry_.FindNodeType("SubTree");
    for (const std::string& tree : nameable_) {
      if (WouldRecurse(tree, frame)) continue;
      ++nodes_;
      draft.children.push_back(
          {subtree,
           tree,
           element.place,
           {{nullptr, *binder_.Find(Tree::kTable, tree), subtree->ports.data()}}});
      draft.children.back().children.push_back(DraftCall(element, tree, frame, depth + 1));
    }
  }

  // Version 3 may write a node as <Action ID="Name"/>.
  const NodeType* TypeOf(const TreeElement& element) {
    const bool by_id =
        element.Find("ID") != nullptr && (element.tag == "Action" || element.tag == "Condition" ||
                                          element.tag == "Decorator" || element.tag == "Control");
    const std::string& name = by_id ? *element.Find("ID") : element.tag;
    const NodeType* displaced =
        element.is_standard ? registry_.FindNodeType(kBuiltInPrefix + name) : nullptr;
    const NodeType* type = displaced != nullptr ? displaced : registry_.FindNodeType(name);
    std::vector<std::string> known;
    if (type == nullptr || type->internal) {
      for (const NodeType* other : registry_.node_types()) {
        if (!other->internal) known.emplace_back(other->name());
      }
      diagnostics_.Error(
          element.place,
          NeedsRulesOr(name, registry_,
                       fmt::format("there is no node {}{}", Quote(name), Suggest(name, known))));
      return nullptr;
    }
    for (const PortType& port : type->ports) known.emplace_back(port.name);
    const bool reference = type->kind == NodeKind::kReference;
    for (const auto& [key, value] : element.attributes) {
      if (TreeScripts::IsGuardAttribute(key) && std::ranges::count(known, key) == 0) {
        if (rules_ < 2) diagnostics_.Error(element.attribute_places.at(key), NeedsRules(key, 2));
        continue;
      }
      const bool remaps = reference && (!key.starts_with('_') || key.ends_with("_autoremap") ||
                                        key == "__shared_blackboard");
      if (remaps || key == "name" || key == "_description" || key == "_uid" || key == "_fullpath" ||
          (key == "ID" && by_id) || std::ranges::count(known, key) > 0)
        continue;
      diagnostics_.Error(
          element.attribute_places.at(key),
          fmt::format("{} has no attribute {}{}", name, Quote(key), Suggest(key, known)));
    }
    const size_t lowered = scripts_.ScriptPortOf(*type).empty() ? 0 : 1;
    const size_t least = reference ? 0 : type->least_children - lowered;
    const size_t most = reference ? 0 : type->most_children - lowered;
    if (element.children.size() < least || element.children.size() > most) {
      diagnostics_.Error(
          element.place,
          fmt::format("{} has {} children, and takes {}", name, element.children.size(),
                      least == most ? std::to_string(most) : fmt::format("{} to {}", least, most)));
    }
    return type;
  }

  Draft DraftNode(const TreeElement& element, VariableScope& frame, uint32_t depth) {
    Draft draft{TypeOf(element), element.Find("name") != nullptr ? *element.Find("name") : "",
                element.place};
    if (++nodes_ > kMaxTreeNodes || depth > kMaxTreeDepth) {
      const VariableScope* top = &frame;
      while (top->caller != nullptr) top = top->caller;
      ReportTooLarge(top->tree, "subtrees");
      return draft;
    }
    const auto lookup = [&](const std::string& name) -> Variable& {
      return Lookup(name, frame, element.place);
    };
    if (draft.type != nullptr) {
      DraftPorts(element, frame, draft);
      if (const std::string port(scripts_.ScriptPortOf(*draft.type));
          !port.empty() && element.Find(port) != nullptr) {
        draft.children.push_back(scripts_.Lower(element, port, lookup));
        nodes_ += CountNodes(draft.children[0]);
      }
      if (draft.type->name() == "DeclareVariable") Declare(element, frame, draft);
      if (draft.type->kind == NodeKind::kReference) DraftReference(element, frame, depth, draft);
    }
    for (const TreeElement& child : element.children)
      draft.children.push_back(DraftNode(child, frame, depth + 1));
    const NodeType* own = draft.type;
    Draft guarded = scripts_.Guard(std::move(draft), element, lookup);
    for (size_t i = 1; guarded.type != own && i < guarded.children.size(); ++i)
      nodes_ += CountNodes(guarded.children[i]);
    return guarded;
  }

  const TreeLibrary& library_;
  const Registry& registry_;
  const Binder& binder_;
  Blackboards& boards_;
  Diagnostics& diagnostics_;
  uint32_t rules_;
  std::vector<std::string> names_;
  TreeScripts scripts_;
  std::set<std::string> nameable_;
  Variable* self_;
  Variable* target_;
  uint32_t nodes_ = 0;
  std::vector<Variable*> own_variables_;
};

}  // namespace

std::vector<DraftTree> DraftTrees(const TreeLibrary& library, const Registry& registry,
                                  const Binder& binder, const Pack& pack, Blackboards& boards,
                                  Diagnostics& diagnostics) {
  Drafter drafter(library, registry, binder, pack, boards, diagnostics);
  std::vector<DraftTree> trees;
  for (const std::string& name : library.names()) trees.push_back(drafter.DraftOf(name));
  drafter.ResolveTypes();
  return trees;
}

}  // namespace phalanx
