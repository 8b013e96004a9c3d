#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "sim/content/tree.h"
#include "state/rules_range.h"

namespace phalanx {

class Mind;
struct Node;

/// What a tree node gives.
enum class Status : uint8_t { kSuccess, kFailure, kRunning, kSkipped };
constexpr std::string_view NamesOf(Status /*unused*/) { return "success failure running skipped"; }

/// Success or failure.
constexpr Status StatusOf(bool holds) { return holds ? Status::kSuccess : Status::kFailure; }

/// Where a node stands in a tree.
enum class NodeKind : uint8_t { kCondition, kAction, kDecorator, kComposite, kReference };
constexpr std::string_view NamesOf(NodeKind /*unused*/) {
  return "condition action decorator composite reference";
}

/// Whose tree a node may stand in. Composites, decorators and references suit both.
enum class Thinker : uint8_t { kAgent, kCommander, kEither };

/// One attribute of a tree node.
struct PortType {
  /// What it holds.
  enum class Form : uint8_t {
    kValue,   // Of `type`.
    kAny,     // Of any type, the same for all of a node's kAny and kList ports.
    kList,    // A list of that type.
    kChoice,  // A constant: the index of one of `names`.
    kRow,     // A constant: a row of the table `names`.
  };
  std::string_view name;
  ValueType type = ValueType::kInt;
  const char* fallback = nullptr;  // As a designer would write it. With none the port is required.
  std::string_view doc;
  Form form = Form::kValue;
  std::string_view names;
  bool output = false;  // It must be a variable, or left out if its fallback is "".
  // A node's later ports come last.
  uint32_t first_rules = 1;
};

/// Declares a node, for the loader's checks, the reference page and the editor's palette.
struct NodeType {
  /// Its spellings, the usual one first.
  std::string_view names;
  NodeKind kind = NodeKind::kAction;
  std::string_view doc;
  Status (*run)(Mind&, const Node&) = nullptr;
  std::span<const PortType> ports;
  /// Bytes that it needs while running. They are zero at its start, and zeroed when it ends or is
  /// halted, so a node needs no code for either. Any values must be safe, as a snapshot may hold
  /// them.
  uint8_t state_bytes = 0;
  uint8_t kept_bytes = 0;  // The same, but never zeroed.
  uint8_t least_children = 0;
  uint8_t most_children = 0;
  RulesRange rules;
  Thinker thinker = Thinker::kAgent;
  // Only the baker makes it, so a tree's file cannot name it.
  bool internal = false;

  bool Suits(Thinker who) const {
    return kind > NodeKind::kAction || thinker == Thinker::kEither || thinker == who;
  }
  std::span<const PortType> PortsIn(uint32_t version) const {
    size_t count = ports.size();
    while (count > 0 && ports[count - 1].first_rules > version) --count;
    return ports.first(count);
  }
  std::string_view name() const { return names.substr(0, names.find(' ')); }  /// The usual one.
};

/// A TreeNode, tied to its type's function.
struct Node {
  Status (*run)(Mind&, const Node&);
  const TreePort* ports;  /// In the order of its type's.
  uint16_t size;
  uint16_t state;  /// Where its type's `state_bytes` start, for Mind::Load and Mind::Store.
  uint16_t state_end;
  uint16_t kept;  /// Where its `kept_bytes` start.
  uint16_t children;

  const Node* first_child() const { return this + 1; }
  const Node* next() const { return this + size; }  // Its sibling, or the end of its parent's.
  const Node& Child(uint32_t index) const {
    const Node* child = first_child();
    for (; index > 0; --index) child = child->next();
    return *child;
  }
};

}  // namespace phalanx
