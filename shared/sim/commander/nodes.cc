#include "sim/commander/nodes.h"

#include "sim/ai/mind.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/commander/deployment.h"
#include "sim/commander/engagement.h"

namespace phalanx {
namespace {

Role RoleIn(const Node& node) { return static_cast<Role>(node.ports[0].constant); }

Fixed MetresIn(const Mind& mind, const TreePort& port) {
  return Clamp(mind.Number(port), 0_fx, kMaxMapSize);
}

Status RunKeepReserve(Mind& mind, const Node& node) {
  KeepReserve(*mind.commander, Clamp(mind.Number(node.ports[0]), 0_fx, 1_fx));
  return Status::kSuccess;
}

Status RunFormLine(Mind& mind, const Node& node) {
  return StatusOf(FormLine(
      *mind.commander, {std::clamp(mind.Int(node.ports[0]), 1, 64), MetresIn(mind, node.ports[1]),
                        Min(MetresIn(mind, node.ports[2]), 500_fx)}));
}

template <void (*kSend)(Commander&, Role, Fixed)>
Status SendSquads(Mind& mind, const Node& node) {
  kSend(*mind.commander, RoleIn(node), MetresIn(mind, node.ports[1]));
  return Status::kSuccess;
}

Status OrderSquadsTo(Mind& mind, const Node& node) {
  Commander& commander = *mind.commander;
  const auto kind = static_cast<OrderKind>(node.ports[1].constant);
  const Vec2 point = mind.Vector(node.ports[2]);
  const bool has_point =
      point != Vec2{} && (kind == OrderKind::kAttack || kind == OrderKind::kMove);
  if (kind == OrderKind::kMove && !has_point) return Status::kFailure;
  commander.ForEachFree(RoleIn(node), [&](Troop& troop) {
    commander.Give(troop, {.point = has_point ? mind.terrain.Confine(point) : Vec2{},
                           .has_point = has_point,
                           .kind = kind});
  });
  return Status::kSuccess;
}

Status IsEnemyComing(Mind& mind, const Node& node) {
  return StatusOf(mind.commander->IsEnemyComing(Clamp(mind.Number(node.ports[0]), 0_fx, 3600_fx)));
}

// A raid by a few riders does not count for more than their number, however many it keeps busy.
Status IsEngaged(Mind& mind, const Node& node) {
  Commander& commander = *mind.commander;
  const bool by_missiles = node.ports[1].constant != 0;
  int64_t all = 0;
  int64_t engaged = 0;
  for (const Troop& troop : commander.troops()) {
    const bool counts =
        by_missiles ? commander.ConditionOf(troop).under_fire : commander.IsInMelee(troop);
    all += commander.SquadOf(troop).alive;
    engaged += counts ? commander.SquadOf(troop).alive : 0;
  }
  int64_t enemies = 0;
  for (const KnownEnemy& enemy : commander.enemies())
    enemies += enemy.sighting.in_melee ? enemy.sighting.count : 0;
  if (!by_missiles) engaged = std::min(engaged, enemies);
  return StatusOf(engaged > 0 && Fixed::Ratio(engaged, all) >= mind.Number(node.ports[0]));
}

Status CompareStrength(Mind& mind, const Node& node) {
  Commander& commander = *mind.commander;
  int64_t own = 0;
  int64_t theirs = 0;
  for (const Troop& troop : commander.troops()) {
    const Squad& squad = commander.SquadOf(troop);
    own += int64_t{mind.pack.units[squad.unit].cost.Whole()} * squad.alive;
  }
  for (const KnownEnemy& enemy : commander.enemies())
    theirs += int64_t{mind.pack.units[enemy.unit].cost.Whole()} * enemy.sighting.count;
  return StatusOf(theirs > 0 &&
                  Compare(own * Fixed::kOne / theirs, node.ports[0], mind.Int(node.ports[1])));
}

constexpr PortType kRolePort{.name = "who",
                             .fallback = "all",
                             .doc = "Which of its squads",
                             .form = PortType::Form::kChoice,
                             .names = NamesOf(Role{})};
constexpr PortType kReservePorts[] = {
    {"share", ValueType::kNumber, "0.2", "Of the foot, from 0 to 1"}};
constexpr PortType kLinePorts[] = {
    {"ranks", ValueType::kInt, "3",
     "How deep it stands; a large army or a narrow place makes it deeper"},
    {"advance", ValueType::kNumber, "0", "Metres to go on each time that the army has come up"},
    {"aside", ValueType::kNumber, "24", "Metres that it will go for higher or more open ground"}};
constexpr PortType kEngagePorts[] = {
    kRolePort, {"radius", ValueType::kNumber, "0", "Metres; 0 for any enemy, by any route"}};
constexpr PortType kFlankPorts[] = {
    kRolePort, {"radius", ValueType::kNumber, "150", "Metres to the furthest target"}};
constexpr PortType kSquadOrderPorts[] = {
    kRolePort,
    {.name = "order",
     .doc = "The order",
     .form = PortType::Form::kChoice,
     .names = NamesOf(OrderKind{})},
    {"point", ValueType::kVector, "0;0", "Where, as \"x;y\"; a move needs one"}};
constexpr PortType kComingPorts[] = {
    {"within", ValueType::kNumber, "10", "Seconds since it last came nearer"}};
constexpr PortType kEngagedPorts[] = {
    {"share", ValueType::kNumber, "0", "Of the army, from 0 to 1"},
    {.name = "by",
     .fallback = "melee",
     .doc = "How",
     .form = PortType::Form::kChoice,
     .names = "melee missiles"}};
constexpr PortType kStrengthPorts[] = {
    kComparisonPort, {"value", ValueType::kNumber, nullptr, "Its own cost over the enemy's"}};

constexpr NodeType CommanderNode(std::string_view name, NodeKind kind, std::string_view doc,
                                 Status (*run)(Mind&, const Node&),
                                 std::span<const PortType> ports) {
  return {.names = name,
          .kind = kind,
          .doc = doc,
          .run = run,
          .ports = ports,
          .rules = SinceRules(2),
          .thinker = Thinker::kCommander};
}

constexpr NodeType kCommanderNodes[] = {
    CommanderNode("KeepReserve", NodeKind::kAction,
                  "Commander: makes some of the foot the reserve, for the rest of this thought",
                  RunKeepReserve, kReservePorts),
    CommanderNode("FormLine", NodeKind::kAction,
                  "Commander: draws the free squads up facing the enemy; it fails if there is none "
                  "to face, or no room left to advance",
                  RunFormLine, kLinePorts),
    CommanderNode("Engage", NodeKind::kAction,
                  "Commander: sends free squads at the enemies near them that they match best",
                  SendSquads<Engage>, kEngagePorts),
    CommanderNode(
        "Flank", NodeKind::kAction,
        "Commander: sends free squads round the enemy's line, at shooters and engaged backs",
        SendSquads<Flank>, kFlankPorts),
    CommanderNode("OrderSquads", NodeKind::kAction, "Commander: gives free squads a plain order",
                  OrderSquadsTo, kSquadOrderPorts),
    CommanderNode("IsEnemyComing", NodeKind::kCondition,
                  "Commander: whether the enemy is coming nearer, or has not had time to appear",
                  IsEnemyComing, kComingPorts),
    CommanderNode("IsEngaged", NodeKind::kCondition,
                  "Commander: whether so much of the army is in squads that fight hand to hand or "
                  "are under fire",
                  IsEngaged, kEngagedPorts),
    CommanderNode("CompareStrength", NodeKind::kCondition,
                  "Commander: compares its standing squads with the enemy's that it knows of, and "
                  "fails if it knows of none",
                  CompareStrength, kStrengthPorts),
};

}  // namespace

std::span<const NodeType> CommanderNodes() { return kCommanderNodes; }

}  // namespace phalanx
