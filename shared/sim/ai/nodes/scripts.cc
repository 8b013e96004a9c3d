// BehaviorTree.CPP's Script, ScriptCondition and Precondition, and attributes such as _skipIf.

#include "sim/ai/nodes/scripts.h"

#include <algorithm>
#include <bit>

#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/core/pack_check.h"
#include "sim/core/registry.h"

namespace phalanx {
namespace {

// A term's numbers are in 65536ths, and stop at the ends of an int. A string, a vector or an agent
// keeps its own bits, and the baker lets it only be compared and stored.
constexpr int64_t kTermOne = Fixed::kOne;
constexpr int64_t kLargestTerm = int64_t{INT32_MAX} * kTermOne;

int64_t Saturate(int64_t value, int64_t most = kLargestTerm) {
  return std::clamp(value, -most, most);
}

int64_t LoadTerm(const Mind& mind, const TreePort& port) {
  const int64_t value = mind.Read(port);
  const bool is_whole = port.type == ValueType::kBool || port.type == ValueType::kInt ||
                        port.type == ValueType::kInt64;
  return is_whole ? Saturate(value, INT32_MAX) * kTermOne : value;
}

int64_t TermAs(ValueType type, int64_t value) {
  if (type == ValueType::kBool) return value != 0 ? 1 : 0;
  if (type == ValueType::kInt || type == ValueType::kInt64) return value / kTermOne;
  return type == ValueType::kNumber ? Saturate(value, INT32_MAX) : value;
}

// On magnitudes, as these need all 64 bits.
int64_t MultiplyOrDivide(bool divides, int64_t left, int64_t right) {
  const auto a = static_cast<uint64_t>(left < 0 ? -left : left);
  const auto b = static_cast<uint64_t>(right < 0 ? -right : right);
  constexpr uint64_t kOne = kTermOne;
  constexpr uint64_t kMost = kLargestTerm;
  if (b == 0) return 0;
  uint64_t size = kMost;
  if (divides) {
    size = a * kOne / b;
  } else if (a / kOne <= kMost / b) {
    size = a / kOne * b + a % kOne * b / kOne;
  }
  const auto result = static_cast<int64_t>(std::min(size, kMost));
  return (left < 0) == (right < 0) ? result : -result;
}

int64_t ApplyOperator(TermOperator op, int64_t left, int64_t right) {
  using enum TermOperator;
  const auto truth = [](bool holds) { return holds ? kTermOne : 0; };
  if (op == kEqual || op == kUnequal) return truth((left == right) == (op == kEqual));
  left = Saturate(left);
  right = Saturate(right);
  switch (op) {
    case kAdd:
      return Saturate(left + right);
    case kSubtract:
      return Saturate(left - right);
    case kMultiply:
    case kDivide:
      return MultiplyOrDivide(op == kDivide, left, right);
    case kRemainder:
      return right == 0 ? 0 : left % right;
    case kLess:
      return truth(left < right);
    case kAtMost:
      return truth(left <= right);
    case kGreater:
      return truth(left > right);
    case kAtLeast:
      return truth(left >= right);
    case kAnd:
      return truth(left != 0 && right != 0);
    default:
      return truth(left != 0 || right != 0);
  }
}

int64_t EvaluateTerm(const Mind& mind, const Node& term) {
  using enum TermOperator;
  const auto op = static_cast<TermOperator>(term.ports[0].constant);
  const TreePort& operand = term.ports[1];
  if (op == kNumber) return operand.constant;
  if (op == kLoad) return LoadTerm(mind, operand);
  const Node* child = term.first_child();
  int64_t value = EvaluateTerm(mind, *child);
  switch (op) {
    case kStore:
      mind.Write(operand, TermAs(operand.type, value));
      return value;
    case kIncrease: {
      const int64_t sum = ApplyOperator(kAdd, LoadTerm(mind, operand), value);
      // As with AddToBlackboard, every agent's addition to a shared variable counts.
      if (operand.scope == PortScope::kAgent) {
        mind.Write(operand, TermAs(operand.type, sum));
      } else {
        mind.Change(operand, BoardChange::kAdd, TermAs(operand.type, value));
      }
      return sum;
    }
    case kNegate:
      return -Saturate(value);
    case kNot:
      return value == 0 ? kTermOne : 0;
    case kChoose:
      return EvaluateTerm(mind, term.Child(value != 0 ? 1 : 2));
    case kSequence:
      while ((child = child->next()) != term.next()) value = EvaluateTerm(mind, *child);
      return value;
    default:
      return ApplyOperator(op, value, EvaluateTerm(mind, *child->next()));
  }
}

Status RunTerm(Mind& mind, const Node& node) { return StatusOf(EvaluateTerm(mind, node) != 0); }

Status RunScriptCondition(Mind& mind, const Node& node) { return mind.Run(*node.first_child()); }

Status RunScriptAction(Mind& mind, const Node& node) {
  mind.Run(*node.first_child());
  return Status::kSuccess;
}

// Its first child is the condition, which is not tried again while the second runs.
Status RunPrecondition(Mind& mind, const Node& node) {
  uint8_t& started = mind.memory[node.state];
  if (started == 0 && mind.Run(*node.first_child()) != Status::kSuccess)
    return static_cast<Status>(node.ports[1].constant);
  started = 1;
  return mind.Run(node.Child(1));
}

// Runs one of a guard's scripts. Nothing if it has no such script, and otherwise its truth.
std::optional<bool> RunGuardScript(Mind& mind, const Node& guard, GuardScript script) {
  const auto scripts = static_cast<uint32_t>(guard.ports[0].constant);
  const uint32_t bit = 1U << static_cast<uint32_t>(script);
  if ((scripts & bit) == 0) return std::nullopt;
  return mind.Run(guard.Child(1 + std::popcount(scripts & (bit - 1)))) == Status::kSuccess;
}

// What a guard keeps in its running state. It differs between guards, because the trees under a
// DynamicSubTree share their bytes.
uint32_t RunningMark(const Node& guard) { return 0xA5C30000U | guard.kept; }

// A halt only zeroes a node's running state, so a guard also keeps a byte that outlasts it. The two
// disagree exactly when it has been halted.
void NoticeHalt(Mind& mind, const Node& guard) {
  if (mind.memory[guard.kept] == 0 || mind.Load<uint32_t>(guard.state) == RunningMark(guard))
    return;
  mind.memory[guard.kept] = 0;
  RunGuardScript(mind, guard, GuardScript::kOnHalted);
}

// The status that a guard's conditions give in place of its node's, if any.
std::optional<Status> CheckGuard(Mind& mind, const Node& guard) {
  using enum GuardScript;
  const bool running = mind.memory[guard.kept] != 0;
  if (!running) {
    if (RunGuardScript(mind, guard, kFailureIf).value_or(false)) return Status::kFailure;
    if (RunGuardScript(mind, guard, kSuccessIf).value_or(false)) return Status::kSuccess;
    if (RunGuardScript(mind, guard, kSkipIf).value_or(false)) return Status::kSkipped;
  }
  if (RunGuardScript(mind, guard, kWhile).value_or(true)) return std::nullopt;
  if (running) RunGuardScript(mind, guard, kOnHalted);
  return Status::kSkipped;
}

// Follows BehaviorTree.CPP's TreeNode::executeTick.
Status RunGuard(Mind& mind, const Node& node) {
  NoticeHalt(mind, node);
  const std::optional<Status> instead = CheckGuard(mind, node);
  const Status status = instead ? *instead : mind.Run(*node.first_child());
  mind.memory[node.kept] = status == Status::kRunning ? 1 : 0;
  mind.Store(node.state, RunningMark(node));
  if (status == Status::kSuccess || status == Status::kFailure) {
    RunGuardScript(mind, node,
                   status == Status::kSuccess ? GuardScript::kOnSuccess : GuardScript::kOnFailure);
    RunGuardScript(mind, node, GuardScript::kPost);
  }
  return status;
}

// The root of a tree that has an _onHalted. Those guards form a list, by their distances in nodes.
Status RunAndNoticeHalts(Mind& mind, const Node& node) {
  const Status status = mind.Run(*node.first_child());
  const Node* guard = &node;
  for (int64_t distance = node.ports[0].constant; distance != 0;
       distance = guard->ports[1].constant) {
    guard += distance;
    NoticeHalt(mind, *guard);
  }
  return status;
}

constexpr PortType kCodePorts[] = {{"code", ValueType::kString, nullptr, "The script"}};
constexpr PortType kPreconditionPorts[] = {{"if", ValueType::kString, nullptr, "The script"},
                                           {.name = "else",
                                            .fallback = "FAILURE",
                                            .doc = "Its status if that is false",
                                            .form = PortType::Form::kChoice,
                                            .names = "SUCCESS FAILURE RUNNING SKIPPED"}};
constexpr PortType kTermPorts[] = {
    {.name = "operator", .form = PortType::Form::kChoice, .names = NamesOf(TermOperator{})},
    {.name = "operand", .type = ValueType::kInt64, .form = PortType::Form::kAny}};
constexpr PortType kGuardPorts[] = {{"scripts"}, {"next"}};
constexpr PortType kHaltsPorts[] = {{"first"}};

constexpr NodeType ScriptNode(NodeType type, bool internal = false) {
  type.rules = SinceRules(2);
  type.internal = internal;
  return ForEither(type);
}

// The counts of children include those that the baker adds.
constexpr NodeType kScriptNodes[] = {
    ScriptNode({"Script", NodeKind::kAction, "Runs a script, and succeeds", RunScriptAction,
                kCodePorts, 0, 0, 1, 1}),
    ScriptNode({"ScriptCondition", NodeKind::kCondition, "Whether a script's value is true",
                RunScriptCondition, kCodePorts, 0, 0, 1, 1}),
    ScriptNode({"Precondition", NodeKind::kDecorator,
                "Runs its child if a script is true as it starts", RunPrecondition,
                kPreconditionPorts, 1, 0, 2, 2}),
    ScriptNode({"ScriptTerm", NodeKind::kCondition, "", RunTerm, kTermPorts, 0, 0, 0, 255}, true),
    ScriptNode({"ScriptGuard", NodeKind::kDecorator, "", RunGuard, kGuardPorts, 4, 1, 2, 9}, true),
    ScriptNode(
        {"ScriptHalts", NodeKind::kDecorator, "", RunAndNoticeHalts, kHaltsPorts, 0, 0, 1, 1},
        true),
};

// Null unless the node is of a type that has these ports. A game may have taken the type's name.
const TreePort* PortsIfOfType(const PackCheck& check, const TreeNode& node,
                              std::span<const PortType> ports) {
  const NodeType* type = check.registry.FindNodeType(check.pack.Read(node.type));
  if (type == nullptr || type->ports.data() != ports.data() || node.ports.count != ports.size())
    return nullptr;
  return check.pack.tree_ports[node.ports].data();
}

// `nodes` runs from the node to the end of its tree.
bool IsInShape(const PackCheck& check, std::span<const TreeNode> nodes) {
  const auto leads_to_guard = [&](const TreePort& link) {
    return link.constant == 0 ||
           (static_cast<uint64_t>(link.constant) < nodes.size() &&
            PortsIfOfType(check, nodes[link.constant], kGuardPorts) != nullptr);
  };
  if (const TreePort* ports = PortsIfOfType(check, nodes[0], kHaltsPorts))
    return leads_to_guard(ports[0]);
  const TreePort* term = PortsIfOfType(check, nodes[0], kTermPorts);
  const TreePort* guard = PortsIfOfType(check, nodes[0], kGuardPorts);
  if (term == nullptr && guard == nullptr) return true;
  int children = 0;
  for (size_t next = 1; next < std::min<size_t>(nodes[0].size, nodes.size());
       next += nodes[next].size) {
    if (term != nullptr && PortsIfOfType(check, nodes[next], kTermPorts) == nullptr) return false;
    ++children;
  }
  if (guard != nullptr)
    return children == 1 + std::popcount(static_cast<uint32_t>(guard[0].constant)) &&
           leads_to_guard(guard[1]);
  using enum TermOperator;
  const auto op = static_cast<TermOperator>(term[0].constant);
  if (op == kSequence) return children > 0;
  return children == (op < kStore ? 0 : op < kAdd ? 1 : op < kChoose ? 2 : 3);
}

}  // namespace

std::span<const NodeType> ScriptNodes() { return kScriptNodes; }

void CheckScriptNodes(PackCheck& check) {
  size_t checked = 0;  // Trees that share nodes are refused by the check of all trees.
  for (const Tree& tree : check.pack.trees) {
    const std::span<const TreeNode> nodes = check.pack.tree_nodes[tree.nodes];
    checked += nodes.size();
    bool sound = true;
    for (size_t i = 0; sound && checked <= check.pack.tree_nodes.size() && i < nodes.size(); ++i)
      sound = IsInShape(check, nodes.subspan(i));
    check.Require(sound, check.pack.trees, tree, "nodes",
                  "have a script that this program cannot run");
  }
}

}  // namespace phalanx
