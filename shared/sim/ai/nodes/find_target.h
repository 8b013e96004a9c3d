#pragma once

#include "sim/ai/nodes/node_types.h"

namespace phalanx {

enum class TargetKind : uint8_t { kEnemy, kAlly, kWoundedAlly };
constexpr Fixed kWoundedShare = 0.7_fx;

inline constexpr PortType kFindPorts[] = {
    {.name = "target",
     .type = ValueType::kAgent,
     .fallback = "{target}",
     .doc = "Holds the agent",
     .output = true},
    {.name = "among",
     .fallback = "enemies",
     .doc = "Whom to look for; the wounded are under 70% health",
     .form = PortType::Form::kChoice,
     .names = "enemies allies wounded_allies"},
    {"radius", ValueType::kNumber, "0", "Metres, up to its sight; 0 for the unit's battle radius"},
    {"every", ValueType::kNumber, "0.8", "Seconds between searches"}};

Status FindTarget(Mind& mind, const Node& node);

}  // namespace phalanx
