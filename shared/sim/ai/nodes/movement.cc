// The nodes that walk. What one asks for holds until the agent's next thought, so halting one needs
// nothing undone.

#include "sim/ai/nodes/node_types.h"
#include "sim/ai/nodes/steering.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/formation.h"

namespace phalanx {
namespace {

using enum Status;

// Whether an agent that is held up should make do with where it is, as another stands in its place.
// Among its own ranks it does so only when it is nearly there, for the other may yet move on.
bool ShouldSettle(const Mind& mind, Vec2 gap) {
  const Squad& squad = *mind.squad;
  if (!Within(gap, 30_fx)) return false;
  const bool nearly_there = squad.stage == Stage::kArrived &&
                            (squad.order.kind != OrderKind::kMove || Within(gap, 2.5_fx));
  const Fixed overlap = squad.spacing * static_cast<int32_t>(Sqrt(squad.size)) * 0.6_fx;
  const auto has_claim = [&](const Neighbour& other) {
    const Squad& theirs = mind.squads.squads[mind.agents.squad[other.row]];
    const bool same_ground = &theirs != &squad && Within(theirs.goal - squad.goal, overlap);
    return other.row != mind.row && (nearly_there || same_ground) &&
           Within(mind.bodies.velocity[other.row], 1_fx);
  };
  return mind.index.Nearest(mind.bodies.position[mind.row] + gap, mind.unit->radius * 2, UINT32_MAX,
                            has_claim) != nullptr;
}

Status March(Mind& mind, const Node& /*node*/) {
  const Squad& squad = *mind.squad;
  const Vec2 here = mind.bodies.position[mind.row];
  FormationPlace& place = mind.squads.place[mind.row];
  const std::optional<Vec2> velocity =
      MarchVelocity(mind.terrain, squad, here, place, mind.unit->speed, mind.unit->think);
  if (!velocity) {
    Stand(mind, mind.intents.yaw[mind.row], Stance::kFindingWay);
    return kRunning;
  }
  if (*velocity == Vec2{}) {
    Stand(mind, squad.facing, Stance::kIdle);
    return kSuccess;
  }
  if (squad.fighting && squad.order.kind == OrderKind::kAttack) {
    Press(mind, *velocity);
    return kRunning;
  }
  const Contact& contact = mind.contacts.of_agent[mind.row];
  const bool held_up = (contact.block_x | contact.block_y | contact.push_x | contact.push_y) != 0;
  const bool pushed_out =
      squad.stage == Stage::kArrived && mind.intents.stance[mind.row] == Stance::kIdle;
  if (squad.order.kind != OrderKind::kAttack && (held_up || pushed_out)) {
    const Vec2 ahead = Direction(squad.facing);
    const Vec2 wanted = squad.goal + ToWorld(place.offset(), ahead);
    if (ShouldSettle(mind, wanted - here)) {
      place = FormationPlace::From(ToLocal(here - squad.goal, ahead));
      Stand(mind, squad.facing, Stance::kIdle);
      return kSuccess;
    }
  }
  Go(mind, *velocity);
  return kRunning;
}

Status MoveTo(Mind& mind, const Node& node) {
  const Vec2 here = mind.bodies.position[mind.row];
  const Vec2 point = mind.terrain.Confine(mind.Vector(node.ports[0]));
  if (Within(point - here, mind.Number(node.ports[1]))) return kSuccess;
  if (!mind.terrain.IsClear(here, point)) return kFailure;
  Go(mind, Closing(mind, point - here, {}));
  return kRunning;
}

Status Follow(Mind& mind, const Node& node) {
  const AgentId leader = mind.Agent(node.ports[0]);
  if (!mind.agents.IsAlive(leader)) return kFailure;
  const Vec2 here = mind.bodies.position[mind.row];
  const Vec2 there = mind.bodies.position[leader.index()];
  const Fixed radius = mind.Number(node.ports[1]);
  const Fixed teleport = mind.Number(node.ports[2]);
  if (Within(there - here, radius)) return kSuccess;
  if (teleport > 0_fx && !Within(there - here, teleport)) {
    const Vec2 beside = there + Split(here - there).direction * (radius * 0.9_fx);
    mind.teleports.Post({mind.row, mind.terrain.IsClear(there, beside) ? beside : there});
    return kSuccess;
  }
  Go(mind, Closing(mind, there - here, radius / 2));
  return kRunning;
}

Status Flee(Mind& mind, const Node& node) {
  const AgentId threat = mind.Agent(node.ports[0]);
  Vec2 way = Direction(mind.squad->flight);
  if (!mind.squad->routing) {
    if (!mind.agents.IsAlive(threat)) return kFailure;
    const Ray away = Split(mind.bodies.position[mind.row] - mind.bodies.position[threat.index()]);
    if (away.length >= mind.Number(node.ports[1])) return kSuccess;
    way = away.direction;
  }
  Go(mind, way * mind.unit->speed);
  return kRunning;
}

constexpr PortType kMovePorts[] = {
    {"point", ValueType::kVector, nullptr, "Where, as \"x;y\""},
    {"radius", ValueType::kNumber, "0.5", "Metres that are near enough"}};
constexpr PortType kFollowPorts[] = {
    kTargetPort,
    {"radius", ValueType::kNumber, "2", "Metres that are near enough"},
    {"teleport", ValueType::kNumber, "0",
     "Metres past which it appears there at once; 0 for never"}};
constexpr PortType kFleePorts[] = {
    kTargetPort, {"distance", ValueType::kNumber, "20", "Metres that are far enough"}};

constexpr NodeType kMovementNodes[] = {
    {"March", NodeKind::kAction,
     "Goes where its squad is ordered, by any route; it succeeds in its place", March},
    {"MoveTo Move", NodeKind::kAction,
     "Walks straight to a point, and fails if a wall is in the way", MoveTo, kMovePorts},
    {"Follow", NodeKind::kAction, "Walks straight after an agent; it succeeds while it is near",
     Follow, kFollowPorts},
    {"Flee", NodeKind::kAction, "Runs from an agent, or with its squad while that is routing", Flee,
     kFleePorts},
};

}  // namespace

std::span<const NodeType> MovementNodes() { return kMovementNodes; }

}  // namespace phalanx
