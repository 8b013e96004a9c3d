#pragma once

#include <span>

#include "sim/core/node_type.h"

namespace phalanx {

std::span<const NodeType> CompositeNodes();
std::span<const NodeType> DecoratorNodes();
std::span<const NodeType> BlackboardNodes();
std::span<const NodeType> ConditionNodes();
std::span<const NodeType> MovementNodes();
std::span<const NodeType> CombatNodes();
std::span<const NodeType> TacticsNodes();
std::span<const NodeType> RootMotionNodes();
std::span<const NodeType> ScriptNodes();

// Marks a node that reads nothing of an agent, and so suits a commander's tree too.
constexpr NodeType ForEither(NodeType type) {
  type.thinker = Thinker::kEither;
  return type;
}

// Ports that many nodes have.
constexpr PortType kTargetPort{"target", ValueType::kAgent, "{target}", "The other agent"};
constexpr PortType kWhoPort{"who", ValueType::kAgent, "{self}",
                            "{self}, {target} or any agent variable"};
constexpr PortType kSlotPort{"slot", ValueType::kInt, "1", "Which of the unit's skills, from 1"};
constexpr PortType kComparisonPort{.name = "is",
                                   .doc = "The comparison",
                                   .form = PortType::Form::kChoice,
                                   .names = "below at_most equal_to other_than at_least above"};

// Applies the choice of a kComparisonPort.
constexpr bool Compare(int64_t left, const TreePort& comparison, int64_t right) {
  constexpr int kAccepted[] = {1, 3, 2, 5, 6, 4};  // A bit each for less, equal and more.
  return (kAccepted[comparison.constant] & (left < right ? 1 : left == right ? 2 : 4)) != 0;
}

}  // namespace phalanx
