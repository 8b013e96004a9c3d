// The nodes that choose targets and use skills.

#include "sim/agents/squads.h"
#include "sim/ai/nodes/attack.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/ai/nodes/steering.h"
#include "sim/combat/buffs.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/nav/terrain.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/marcher.h"

namespace phalanx {
namespace {

using enum Status;

enum class TargetKind : uint8_t { kEnemy, kAlly, kWoundedAlly };

// Where many enemies stand behind a wall, a search gives up after this many lines of sight.
constexpr int kMostSightLines = 8;
constexpr Fixed kLongestMeleeReach = 6_fx;  // Between centres.
constexpr Fixed kWounded = 0.7_fx;

// Searching is the dearest thing that a tree does. So an agent keeps its target, and looks for one
// or for a nearer one only now and then, or at once if it has just lost one or been woken.
Status FindTarget(Mind& mind, const Node& node) {
  const auto kind = static_cast<TargetKind>(node.ports[1].constant);
  const uint32_t enemies = EnemiesOf(mind.agents.team[mind.row]);
  const uint32_t teams = kind == TargetKind::kEnemy ? enemies : ~enemies;
  const Vec2 here = mind.bodies.position[mind.row];
  Fixed radius = mind.Number(node.ports[2]);
  radius = radius > 0_fx ? Min(radius, mind.unit->sight) : mind.unit->range;
  const auto suits = [&](uint32_t row) {
    return row != mind.row &&
           (kind != TargetKind::kWoundedAlly ||
            mind.vitals.health[row] < mind.pack.units[mind.agents.unit[row]].health * kWounded);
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

// One that is too wide for the straight way leaves it to its squad's route.
Status Close(Mind& mind, Vec2 gap) {
  const Vec2 here = mind.bodies.position[mind.row];
  const WalkGrid grid(mind.terrain, *mind.unit);
  if (grid.span() > 1 && !grid.CanWalk(here, here + gap - ClampLength(gap, grid.half_width() * 2)))
    return kFailure;
  mind.moved = true;
  mind.marcher->Close(mind.row, *mind.unit, gap);
  return kRunning;
}

Stance StanceAt(Vec2 gap) {
  return Within(gap, kLongestMeleeReach) ? Stance::kFighting : Stance::kShooting;
}

Status AttackClearOfGaps(Mind& mind, const Node& node) {
  const AgentId target = mind.Agent(node.ports[0]);
  if (!mind.squad->direct && mind.agents.IsAlive(target) && mind.marcher->IsInGap(mind.row) &&
      !Within(mind.bodies.position[target.index()] - mind.bodies.position[mind.row],
              kLongestMeleeReach)) {
    return kFailure;
  }
  return Attack<Close, StanceAt>(mind, node);
}

Status CastSkill(Mind& mind, const Node& node) {
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[1], slot);
  if (skill == nullptr) return kFailure;
  SkillRequest request{
      .agent = mind.row, .expires = mind.clock.After(SkillQueue::kPatience), .slot = slot};
  if (skill->aim != Aim::kSelf) {
    request.target = mind.Agent(node.ports[0]);
    if (!IsTargetable(mind, request.target) || !Reaches(mind, *skill, request.target.index()))
      return kFailure;
    request.aim = mind.bodies.position[request.target.index()];
  }
  mind.skill_requests.Post(request);
  mind.moved |= skill->mobile;  // It keeps going as it was.
  return kSuccess;
}

Status SkillReady(Mind& mind, const Node& node) {
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[0], slot);
  return StatusOf(skill != nullptr && IsReady(mind, *skill, slot));
}

Status BuffsWouldTake(Mind& mind, const Node& node) {
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[1], slot);
  if (skill == nullptr) return kFailure;
  const AgentId target = mind.Agent(node.ports[0]);
  const auto is_wasted = [&](const Effect& effect) {
    if (!effect.buff) return false;
    const BuffDef& buff = mind.pack.buffs[effect.buff];
    const bool on_self = effect.to == Recipient::kSelf || effect.to == Recipient::kAroundSelf;
    if ((buff.attach || !on_self) && !mind.agents.IsAlive(target)) return true;
    if (buff.attach)
      return mind.buffs.IsAttached(mind.row) || mind.buffs.IsAttached(target.index());
    const Buff* held = mind.buffs.Find(on_self ? mind.row : target.index(), effect.buff);
    return held != nullptr && buff.stacking != Stacking::kExtend &&
           (buff.stacking != Stacking::kStack || held->stacks >= buff.max_stacks);
  };
  for (const Ref<Effect> ref : skill->effects) {
    if (!ref) continue;
    const Effect& effect = mind.pack.effects[ref];
    if (is_wasted(effect)) return kFailure;
    if (!effect.projectile) continue;
    for (const Ref<Effect> landing : mind.pack.projectiles[effect.projectile].effects) {
      if (landing && is_wasted(mind.pack.effects[landing])) return kFailure;
    }
  }
  return kSuccess;
}

Status SkillTree(Mind& mind, const Node& node) {
  uint32_t slot = 0;
  const Skill* skill = SkillOf(mind, node.ports[0], slot);
  if (skill == nullptr || !skill->tree) return kFailure;
  mind.Write(node.ports[1], skill->tree.index + 1);
  return kSuccess;
}

constexpr PortType kFindPorts[] = {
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
constexpr PortType kReadyPorts[] = {kSlotPort};
constexpr PortType kTreePorts[] = {kSlotPort,
                                   {.name = "tree",
                                    .type = ValueType::kString,
                                    .doc = "Receives the tree's name",
                                    .output = true}};

constexpr NodeType kCombatNodes[] = {
    {"FindTarget", NodeKind::kAction,
     "Keeps the nearest agent in plain view in a variable, and fails if there is none", FindTarget,
     kFindPorts},
    {"Attack", NodeKind::kAction,
     "Closes with an agent and uses a skill on it until it dies; under a hold order it fails if "
     "that is out of range, and it does not stop to shoot in a narrow gap",
     AttackClearOfGaps, kSkillPorts, 1, 0, 0, 0, SinceRules(2)},
    {"Cast", NodeKind::kAction, "Queues a skill, and fails if its target is out of range",
     CastSkill, kSkillPorts},
    {"SkillReady", NodeKind::kCondition, "Whether a skill exists and could start now", SkillReady,
     kReadyPorts},
    {"BuffsWouldTake", NodeKind::kCondition,
     "Whether a skill's buffs would find none there that they cannot stack with", BuffsWouldTake,
     kSkillPorts},
    {"SkillTree", NodeKind::kAction,
     "Puts the tree that a skill's row names in a variable, and fails if there is none", SkillTree,
     kTreePorts},
};

}  // namespace

std::span<const NodeType> CombatNodes() { return kCombatNodes; }

}  // namespace phalanx
