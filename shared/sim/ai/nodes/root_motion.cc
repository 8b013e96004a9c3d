// The nodes that end and predict root motion, and suspend motion matching.

#include <algorithm>

#include "sim/ai/nodes/attack.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/animation/motion_matching/matching.h"
#include "sim/combat/skills.h"
#include "sim/core/state.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"

namespace phalanx {
namespace {

// An endless force is followed for this long.
constexpr Fixed kLongestPredictionSeconds = 10_fx;

Status EndSourceNode(Mind& mind, const Node& node) {
  const auto def = Ref<SourceDef>::At(node.ports[0].constant);
  if (!mind.source_requests ||
      std::ranges::count(mind.state.Get<Sources>().pool.Of(mind.row), def, &Source::def) == 0)
    return Status::kFailure;
  mind.source_requests->Post({.agent = mind.row, .def = def, .ends = true});
  return Status::kSuccess;
}

Status FindLanding(Mind& mind, const Node& node) {
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[1], slot);
  const AgentId target = mind.Agent(node.ports[0]);
  if (skill == nullptr || !OwnSourceOf(mind.pack, *skill)) return Status::kFailure;
  SourceRequest request{mind.row, OwnSourceOf(mind.pack, *skill), mind.bodies.At(mind.row)};
  if (skill->aim != Aim::kSelf) {
    if (!mind.agents.IsAlive(target)) return Status::kFailure;
    request.aim = mind.bodies.At(target.index());
  }
  if (skill->aim == Aim::kPoint) {
    const Vec2 here = mind.bodies.position[mind.row];
    const Vec2 aim =
        mind.terrain.Confine(here + ClampLength(request.aim.xy() - here, skill->range));
    request.aim = WithZ(aim, mind.terrain.GroundAt(aim));
  }
  const Vec3 landing = PredictSource(mind.state, request, kLongestPredictionSeconds);
  mind.Write(node.ports[2], ToValue(mind.terrain.Confine(landing.xy())));
  return Status::kSuccess;
}

Status SuspendMatchingNode(Mind& mind, const Node& node) {
  const Tick until = mind.clock.After(Clamp(mind.Number(node.ports[0]), 0_fx, 3600_fx));
  return mind.matching != nullptr && mind.matching->Suspend(mind.row, until) ? Status::kSuccess
                                                                             : Status::kFailure;
}

constexpr PortType kSuspendPorts[] = {{"seconds", ValueType::kNumber, "0.5", "For how long"}};
constexpr PortType kEndSourcePorts[] = {{.name = "source",
                                         .doc = "Its name",
                                         .form = PortType::Form::kRow,
                                         .names = SourceDef::kTable}};
constexpr PortType kLandingPorts[] = {
    kTargetPort,
    kSlotPort,
    {.name = "point", .type = ValueType::kVector, .doc = "Gets the landing point", .output = true}};

constexpr NodeType kRootMotionNodes[] = {
    {.names = "EndSource",
     .doc = "Ends its own root-motion sources of one name, and fails if it has none",
     .run = EndSourceNode,
     .ports = kEndSourcePorts,
     .rules = SinceRules(2)},
    {.names = "FindLanding",
     .doc = "Finds where a skill aimed at the target would carry it, if nothing is in the way. It "
            "fails for a skill with no root motion",
     .run = FindLanding,
     .ports = kLandingPorts,
     .rules = SinceRules(2)},
    {.names = "SuspendMatching",
     .doc = "Lets its matched clip play on with no search, and fails if its unit has no matcher",
     .run = SuspendMatchingNode,
     .ports = kSuspendPorts,
     .rules = SinceRules(2)},
};

}  // namespace

std::span<const NodeType> RootMotionNodes() { return kRootMotionNodes; }

}  // namespace phalanx
