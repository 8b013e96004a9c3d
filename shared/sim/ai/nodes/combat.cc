// The nodes that use skills.

#include "sim/agents/squads.h"
#include "sim/ai/nodes/attack.h"
#include "sim/ai/nodes/find_target.h"
#include "sim/ai/nodes/node_types.h"
#include "sim/ai/nodes/steering.h"
#include "sim/combat/buffs.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/nav/terrain.h"
#include "sim/squads/marcher.h"

namespace phalanx {
namespace {

using enum Status;

constexpr Fixed kLongestMeleeReach = 6_fx;  // Between centres.
constexpr Purpose kFirstBlow("first blow");

// One that is too wide for the straight way leaves it to its squad's route.
Status Close(Mind& mind, Vec2 gap) {
  const Vec2 here = mind.bodies.position[mind.row];
  const WalkGrid grid(mind.terrain, *mind.unit, mind.squad->team);
  if (grid.span() > 1 && !grid.CanWalk(here, here + gap - ClampLength(gap, grid.half_width() * 2)))
    return kFailure;
  mind.moved = true;
  mind.marcher->Close(mind.row, *mind.unit, gap);
  return kRunning;
}

Stance StanceAt(Vec2 gap) {
  return Within(gap, kLongestMeleeReach) ? Stance::kFighting : Stance::kShooting;
}

// Waits a random number of thoughts before the first blow, so that a line does not swing as one.
bool Hesitates(Mind& mind, const Node& node, const Skill& skill) {
  uint8_t& thoughts = mind.memory[node.state + 1];
  if (thoughts == 0) {
    const Fixed seconds = Min(skill.cooldown, 20_fx) *
                          mind.pack.settings[0].tactics.first_blow_delay *
                          mind.clock.dice.Fraction(mind.agents.id[mind.row].raw, kFirstBlow);
    thoughts = static_cast<uint8_t>(2 + (seconds / mind.unit->think + 0.5_fx).Whole());
  }
  if (thoughts > 1) --thoughts;
  return thoughts > 1;
}

Status AttackClearOfGaps(Mind& mind, const Node& node) {
  const AgentId target = mind.Agent(node.ports[0]);
  if (!mind.squad->direct && mind.agents.IsAlive(target) && mind.marcher->IsInGap(mind.row) &&
      !Within(mind.bodies.position[target.index()] - mind.bodies.position[mind.row],
              kLongestMeleeReach)) {
    return kFailure;
  }
  return Attack<Close, StanceAt, Hesitates>(mind, node);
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

constexpr PortType kReadyPorts[] = {kSlotPort};
constexpr PortType kTreePorts[] = {kSlotPort,
                                   {.name = "tree",
                                    .type = ValueType::kString,
                                    .doc = "Receives the tree's name",
                                    .output = true}};

constexpr NodeType kCombatNodes[] = {
    {"FindTarget", NodeKind::kAction,
     "Keeps an agent that it sees and can reach, on foot or with a shot, in a variable, and fails "
     "if there is none. Its squad's order and stance say which enemies count",
     FindTarget, kFindPorts, 0, 0, 0, 0, SinceRules(2)},
    {"Attack", NodeKind::kAction,
     "Closes with an agent and uses a skill on it until it dies; under a hold order it fails if "
     "that is out of range, and it does not stop to shoot in a narrow gap",
     AttackClearOfGaps, kSkillPorts, 2, 0, 0, 0, SinceRules(2)},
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
