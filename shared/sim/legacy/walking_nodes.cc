#include "sim/legacy/walking_nodes.h"

#include "sim/ai/nodes/attack.h"
#include "sim/crowd/contacts.h"
#include "sim/legacy/formation.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx::legacy {
namespace {

using enum Status;

// Goes, unless others stand squarely in the way: then it waits its turn, as shoving would gain
// nothing and would keep the whole crowd on the move.
void Press(Mind& mind, Vec2 velocity) {
  const Vec2 block = mind.contacts.of_agent[mind.row].block();
  Go(mind, velocity);
  const Angle heading = mind.intents.yaw[mind.row];
  if (Dot(block, CoarseDirection(heading)) < -0.6_fx) Stand(mind, heading, Stance::kFighting);
}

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

Status PressOn(Mind& mind, Vec2 gap) {
  Press(mind, Split(gap).direction * mind.unit->speed);
  return kRunning;
}

Stance AlwaysFighting(Vec2 /*gap*/) { return Stance::kFighting; }

bool NeverWaits(Mind& /*mind*/, const Node& /*node*/, const Skill& /*skill*/) { return false; }

constexpr NodeType kWalkingNodes[] = {
    {.names = "March", .run = March, .rules = UntilRules(1)},
    {.names = "Attack",
     .run = Attack<PressOn, AlwaysFighting, NeverWaits>,
     .ports = kSkillPorts,
     .state_bytes = 1,
     .rules = UntilRules(1)},
};

}  // namespace

std::span<const NodeType> WalkingNodes() { return kWalkingNodes; }

}  // namespace phalanx::legacy
