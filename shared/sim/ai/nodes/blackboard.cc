// The nodes that work on variables.

#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"

namespace phalanx {
namespace {

using Form = PortType::Form;

Status Set(Mind& mind, const Node& node) {
  mind.Write(node.ports[0], mind.Read(node.ports[1]));
  return Status::kSuccess;
}

Status Add(Mind& mind, const Node& node) {
  const ValueType type = node.ports[0].type;
  if (type != ValueType::kInt && type != ValueType::kInt64 && type != ValueType::kNumber)
    return Status::kFailure;
  mind.Change(node.ports[0], BoardChange::kAdd, mind.Read(node.ports[1]));
  return Status::kSuccess;
}

Status CompareValues(Mind& mind, const Node& node) {
  return StatusOf(Compare(mind.Read(node.ports[0]), node.ports[1], mind.Read(node.ports[2])));
}

Status Push(Mind& mind, const Node& node) {
  if (*mind.BytesOf(node.ports[0]) >= node.ports[0].capacity) return Status::kFailure;
  mind.Change(node.ports[0], BoardChange::kPush, mind.Read(node.ports[1]));
  return Status::kSuccess;
}

Status Pop(Mind& mind, const Node& node) {
  const uint8_t* list = mind.BytesOf(node.ports[0]);
  if (*list == 0) return Status::kFailure;
  mind.Write(node.ports[1], LoadValue(list + 1, node.ports[0].type));
  mind.Change(node.ports[0], BoardChange::kPop, 0);
  return Status::kSuccess;
}

Status Clear(Mind& mind, const Node& node) {
  mind.Change(node.ports[0], BoardChange::kClear, 0);
  return Status::kSuccess;
}

// Its work is done by the baker.
Status Declare(Mind& /*mind*/, const Node& /*node*/) { return Status::kSuccess; }

constexpr PortType kKey{
    .name = "output_key", .doc = "The variable", .form = Form::kAny, .output = true};
constexpr PortType kValue{.name = "value", .doc = "A value, or a {variable}", .form = Form::kAny};
constexpr PortType kList{
    .name = "list", .doc = "A declared list", .form = Form::kList, .output = true};

constexpr PortType kSetPorts[] = {kKey, kValue};
constexpr PortType kComparePorts[] = {
    {.name = "variable", .doc = "The left side", .form = Form::kAny}, kComparisonPort, kValue};
constexpr PortType kPushPorts[] = {kList, kValue};
constexpr PortType kPopPorts[] = {kList, kKey};
constexpr PortType kClearPorts[] = {kList};
constexpr PortType kDeclarePorts[] = {
    {"key", ValueType::kString, nullptr, "The variable's name"},
    {.name = "type", .doc = "Its type", .form = Form::kChoice, .names = NamesOf(ValueType{})},
    {"capacity", ValueType::kInt, "0", "From 1 to 255 makes it a list"}};

constexpr NodeType kBlackboardNodes[] = {
    ForEither({"SetBlackboard", NodeKind::kAction, "Sets a variable", Set, kSetPorts}),
    ForEither({"AddToBlackboard", NodeKind::kAction,
               "Adds to a number; on a shared one, every agent's addition counts", Add, kSetPorts}),
    ForEither({"CompareBlackboard", NodeKind::kCondition, "Compares two values of one type",
               CompareValues, kComparePorts}),
    ForEither({"ListPush", NodeKind::kAction, "Adds to the end of a list, and fails if it is full",
               Push, kPushPorts}),
    ForEither({"ListPop", NodeKind::kAction,
               "Takes from the front of a list, and fails if it is empty", Pop, kPopPorts}),
    ForEither({"ListClear", NodeKind::kAction, "Empties a list", Clear, kClearPorts}),
    ForEither({"DeclareVariable", NodeKind::kAction,
               "Gives a variable its type, or makes it a list; it succeeds", Declare,
               kDeclarePorts}),
};

}  // namespace

std::span<const NodeType> BlackboardNodes() { return kBlackboardNodes; }

}  // namespace phalanx
