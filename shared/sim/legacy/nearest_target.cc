#include "sim/legacy/nearest_target.h"

#include "sim/ai/nodes/attack.h"
#include "sim/ai/nodes/find_target.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx::legacy {
namespace {

using enum Status;

// Where many enemies stand behind a wall, a search gives up after this many lines of sight.
constexpr int kMostSightLines = 8;

// Searching is the dearest thing that a tree does. So an agent keeps its target, and looks for one
// or for a nearer one only now and then, or at once if it has just lost one or been woken.
Status FindNearest(Mind& mind, const Node& node) {
  const auto kind = static_cast<TargetKind>(node.ports[1].constant);
  const uint32_t enemies = EnemiesOf(mind.agents.team[mind.row]);
  const uint32_t teams = kind == TargetKind::kEnemy ? enemies : ~enemies;
  const Vec2 here = mind.bodies.position[mind.row];
  Fixed radius = mind.Number(node.ports[2]);
  radius = radius > 0_fx ? Min(radius, mind.unit->sight) : mind.unit->range;
  const auto suits = [&](uint32_t row) {
    return row != mind.row && (kind != TargetKind::kWoundedAlly ||
                               mind.vitals.health[row] <
                                   mind.pack.units[mind.agents.unit[row]].health * kWoundedShare);
  };

  const AgentId last = mind.Agent(node.ports[0]);
  const bool keeps =
      IsTargetable(mind, last) && (teams >> mind.agents.team[last.index()] & 1) != 0 &&
      Within(mind.bodies.position[last.index()] - here, radius) && suits(last.index());
  if (keeps || !last) {
    if (!mind.woken && !mind.Every(mind.Number(node.ports[3]))) return StatusOf(keeps);
    if (keeps && mind.terrain.IsClear(here, mind.bodies.position[last.index()])) {
      // One that is only a little nearer is not worth turning for.
      radius = Length(mind.bodies.position[last.index()] - here) * 0.75_fx;
      if (radius < mind.unit->radius * 3) return kSuccess;
    } else if (keeps) {
      mind.Write(node.ports[0], 0);
      return kFailure;
    }
  }

  int sight_lines = kMostSightLines;
  const Neighbour* nearest = mind.index.Nearest(here, radius, teams, [&](const Neighbour& other) {
    return suits(other.row) && (mind.terrain.is_open() ||
                                (sight_lines-- > 0 && mind.terrain.IsClear(here, other.position)));
  });
  if (nearest == nullptr && keeps) return kSuccess;
  mind.Write(node.ports[0], nearest != nullptr ? ToValue(mind.agents.id[nearest->row]) : 0);
  return StatusOf(nearest != nullptr);
}

constexpr NodeType kNearestTarget = {
    .names = "FindTarget", .run = FindNearest, .ports = kFindPorts, .rules = UntilRules(1)};

}  // namespace

const NodeType& NearestTargetNode() { return kNearestTarget; }

}  // namespace phalanx::legacy
