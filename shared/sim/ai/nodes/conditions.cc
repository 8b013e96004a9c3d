// Questions about agents and squads. One about an agent who is not alive fails.

#include "sim/agents/bodies.h"
#include "sim/agents/squads.h"
#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/combat/buffs.h"
#include "sim/combat/vitals.h"
#include "sim/core/state.h"
#include "sim/root_motion/source_pool.h"

namespace phalanx {
namespace {

using Form = PortType::Form;

// Asks `holds` about the row of the agent in a node's first port.
Status About(const Mind& mind, const Node& node, const auto& holds) {
  const AgentId who = mind.Agent(node.ports[0]);
  return StatusOf(mind.agents.IsAlive(who) && holds(who.index()));
}

Status CompareHealth(Mind& mind, const Node& node) {
  return About(mind, node, [&](uint32_t row) {
    Fixed health = mind.vitals.health[row];
    if (mind.Read(node.ports[3]) != 0)
      health = Scale(100_fx, health.raw, mind.pack.units[mind.agents.unit[row]].health.raw);
    mind.Write(node.ports[4], health.raw);
    return Compare(health.raw, node.ports[1], mind.Int(node.ports[2]));
  });
}

Status CompareDistance(Mind& mind, const Node& node) {
  return About(mind, node, [&](uint32_t row) {
    const int64_t square =
        LengthSquared(mind.bodies.position[row] - mind.bodies.position[mind.row]);
    return Compare(square, node.ports[1], Square(mind.Number(node.ports[2])));
  });
}

Status InBattleRadius(Mind& mind, const Node& node) {
  return About(mind, node, [&](uint32_t row) {
    return Within(mind.bodies.position[row] - mind.bodies.position[mind.row], mind.unit->range);
  });
}

Status IsUnit(Mind& mind, const Node& node) {
  return About(mind, node,
               [&](uint32_t row) { return mind.agents.unit[row].index == node.ports[1].constant; });
}

Status HasBuff(Mind& mind, const Node& node) {
  return About(mind, node, [&](uint32_t row) {
    return (mind.agents.status[row] & status::kBuffed) != 0 &&
           mind.buffs.Find(row, Ref<BuffDef>::At(node.ports[1].constant)) != nullptr;
  });
}

Status HasSource(Mind& mind, const Node& node) {
  return About(mind, node, [&](uint32_t row) {
    return std::ranges::any_of(mind.state.Get<Sources>().pool.Of(row), [&](const Source& source) {
      return source.def.index == node.ports[1].constant;
    });
  });
}

// A move is over once the squad has arrived.
Status HasOrder(Mind& mind, const Node& node) {
  const Squad& squad = *mind.squad;
  const bool done = squad.order.kind == OrderKind::kMove && squad.stage == Stage::kArrived;
  return StatusOf(static_cast<OrderKind>(node.ports[0].constant) ==
                  (done ? OrderKind::kStop : squad.order.kind));
}

Status CompareMorale(Mind& mind, const Node& node) {
  return StatusOf(Compare(mind.squad->morale.raw, node.ports[0], mind.Int(node.ports[1])));
}

Status IsRouting(Mind& mind, const Node& /*node*/) { return StatusOf(mind.squad->routing); }

constexpr PortType kHealthPorts[] = {
    kWhoPort,
    kComparisonPort,
    {"value", ValueType::kNumber, nullptr, "The right side"},
    {"percent", ValueType::kBool, "false", "Whether both sides are percentages of full health"},
    {.name = "store",
     .type = ValueType::kNumber,
     .fallback = "",
     .doc = "Receives the left side",
     .output = true}};
constexpr PortType kDistancePorts[] = {
    kTargetPort, kComparisonPort, {"value", ValueType::kNumber, nullptr, "Metres between centres"}};
constexpr PortType kRadiusPorts[] = {kTargetPort};
constexpr PortType kUnitPorts[] = {
    kWhoPort, {.name = "unit", .doc = "The unit", .form = Form::kRow, .names = "units"}};
constexpr PortType kBuffPorts[] = {
    kWhoPort, {.name = "buff", .doc = "The buff", .form = Form::kRow, .names = "buffs"}};
constexpr PortType kSourcePorts[] = {
    kWhoPort, {.name = "source", .doc = "The source", .form = Form::kRow, .names = "sources"}};
constexpr PortType kOrderPorts[] = {
    {.name = "order", .doc = "The order", .form = Form::kChoice, .names = NamesOf(OrderKind{})}};
constexpr PortType kMoralePorts[] = {kComparisonPort,
                                     {"value", ValueType::kNumber, nullptr, "From 0 to 100"}};

constexpr NodeKind kCondition = NodeKind::kCondition;
constexpr NodeType kConditionNodes[] = {
    {"CompareHealth", kCondition, "Compares an agent's health with a value", CompareHealth,
     kHealthPorts},
    {"CompareDistance", kCondition, "Compares the distance to an agent with a value",
     CompareDistance, kDistancePorts},
    {"InBattleRadius", kCondition, "Whether an agent is within this unit's `range`", InBattleRadius,
     kRadiusPorts},
    {"IsUnit", kCondition, "Whether an agent is of a unit", IsUnit, kUnitPorts},
    {"HasBuff", kCondition, "Whether an agent has a buff", HasBuff, kBuffPorts},
    {"HasSource", kCondition, "Whether an agent has a root-motion source that has not ended",
     HasSource, kSourcePorts},
    {"HasOrder", kCondition, "Whether its squad has an order; a move that is done counts as stop",
     HasOrder, kOrderPorts},
    {"CompareMorale", kCondition, "Compares its squad's morale with a value", CompareMorale,
     kMoralePorts},
    {"IsRouting", kCondition, "Whether its squad has broken and not yet rallied", IsRouting},
};

}  // namespace

std::span<const NodeType> ConditionNodes() { return kConditionNodes; }

}  // namespace phalanx
