#include "sim/combat/skills.h"

#include <algorithm>

#include "sim/agents/bodies.h"
#include "sim/animation/montage.h"
#include "sim/combat/combos.h"
#include "sim/combat/cooldowns.h"
#include "sim/combat/effects.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skill_check.h"
#include "sim/combat/vitals.h"
#include "sim/core/registry.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

// Event: a skill request cannot start yet, and must be queued.
struct Postponed {
  SkillRequest request;
};

// Event: an agent must stand still for a skill. Its status changes in a later system, as other
// threads are reading their targets' status in this one.
struct SkillRooted {
  uint32_t agent;
};

void PostEffects(const Pack& pack, const Agents& agents, uint32_t agent, const Cast& cast,
                 Moment moment, Outbox<Impact> impacts) {
  for (const Ref<Effect> effect : pack.skills[cast.skill].effects) {
    if (!effect || pack.effects[effect].on != moment) continue;
    impacts.Post({AuthorOf(agents, agent), cast.skill, effect, cast.target, cast.aim,
                  Fixed::Ratio(cast.momentum, 256), agents.team[agent], agent});
  }
}

// Starts the skills of one range of agents.
struct SkillStarter {
  const Pack& pack;
  const Terrain& terrain;
  const SpatialIndex& index;
  const AnimationSets& sets;
  const Bodies& bodies;
  Clock clock;
  const Agents& agents;
  const Combos& combos;
  Vitals& vitals;
  Skills& skills;
  Cooldowns& cooldowns;
  Intents& intents;
  Animations& animations;
  Outbox<Impact> impacts;
  Outbox<SkillRooted> rooted;
  Outbox<ComboStep> steps;
  Outbox<SkillStarted> started;

  void PrefetchRows(const SkillRequest& request) const {
    const uint32_t row = request.agent;
    Prefetch(skills.cast[row], vitals.resource[row], bodies.position[row], bodies.velocity[row],
             bodies.z[row], intents.yaw[row]);
    cooldowns.PrefetchRow(row);
    PrefetchMontage(row, animations);
    PrefetchAgent(agents, bodies, request.target);
  }

  // False if the request should wait. One that can never start counts as dealt with.
  bool TryToStart(const SkillRequest& request) const {
    const uint32_t row = request.agent;
    if (!agents.IsAlive(row)) return true;
    const Ref<Skill> ref = combos.SkillIn(pack, row, agents.unit[row], request.slot);
    if (!ref) return true;
    const Skill& skill = pack.skills[ref];
    if (skills.cast[row].skill || cooldowns.TicksLeft(row, request.slot, clock.now) != 0 ||
        vitals.resource[row] < skill.cost) {
      return false;
    }
    std::optional<Cast> cast = TakeAim(request, ref);
    if (!cast) return false;

    const Fixed top_speed = Max(pack.units[agents.unit[row]].speed, 1_fx);
    cast->momentum =
        static_cast<uint16_t>((Min(Length(bodies.velocity[row]), top_speed) / top_speed).raw / 256);
    started.Post({row, ref, cast->target});
    vitals.resource[row] -= skill.cost;
    cooldowns.Start(row, request.slot, clock.now, clock.rate.Ticks(skill.cooldown));
    if (skill.next || !combos.pool.Of(row).empty()) steps.Post({row, request.slot, ref});
    if (cast->aim != bodies.position[row])
      intents.yaw[row] = AngleOf(cast->aim - bodies.position[row]);
    PostEffects(pack, agents, row, *cast, Moment::kStart, impacts);
    const MontageRequest montage{skill.montage, static_cast<uint8_t>(skill.slot - 1),
                                 skill.play_rate, skill.loops > 1};
    if (PlayMontage(sets.Of(agents.unit[row]), clock.now, row, montage, animations)) {
      skills.cast[row] = *cast;
      if (!skill.mobile) rooted.Post({row});
    } else {  // With nothing to play, there is nothing to wait for.
      PostEffects(pack, agents, row, *cast, Moment::kRelease, impacts);
      PostEffects(pack, agents, row, *cast, Moment::kHit, impacts);
    }
    return true;
  }

  std::optional<Cast> TakeAim(const SkillRequest& request, Ref<Skill> ref) const {
    const Skill& skill = pack.skills[ref];
    const uint32_t row = request.agent;
    const Vec2 here = bodies.position[row];
    if (skill.aim == Aim::kSelf) return Cast{here, {}, ref};
    AgentId target = request.target;
    if (skill.aim == Aim::kEnemy && !target &&
        terrain.EnemyStructureAt(terrain.CellAt(request.aim), agents.team[row]) &&
        ReachesPoint(pack.units[agents.unit[row]], skill, request.aim - here))
      return Cast{request.aim, {}, ref};
    if (skill.aim == Aim::kPoint) {
      const Vec2 wanted = agents.IsAlive(target) ? bodies.position[target.index()] : request.aim;
      if (LengthSquared(wanted - here) < Square(skill.least_range)) return std::nullopt;
      return Cast{terrain.Confine(here + ClampLength(wanted - here, skill.range)), {}, ref};
    }
    const uint32_t enemies = EnemiesOf(agents.team[row]);
    const uint32_t teams = skill.aim == Aim::kEnemy ? enemies : ~enemies;
    if (!target) {
      const Neighbour* nearest =
          index.Nearest(request.aim, skill.range + kMaxRadius, teams,
                        [row](const Neighbour& other) { return other.row != row; });
      if (nearest != nullptr) target = agents.id[nearest->row];
    }
    if (!agents.IsAlive(target) || (agents.status[target.index()] & status::kNoCollision) != 0 ||
        (teams >> agents.team[target.index()] & 1) == 0 ||
        !InRange(pack, agents, bodies, skill, row, target.index())) {
      return std::nullopt;
    }
    return Cast{bodies.position[target.index()], target, ref};
  }
};

void StartSkills(const Pack& pack, const Terrain& terrain, const SpatialIndex& index,
                 const AnimationSets& sets, const Bodies& bodies, Clock clock, AgentRange range,
                 const Agents& agents, const Combos& combos, const Events<SkillRequest>& requests,
                 Vitals& vitals, Skills& skills, Cooldowns& cooldowns, SkillQueue& queue,
                 Intents& intents, Animations& animations, Outbox<Postponed> postponed,
                 Outbox<Impact> impacts, Outbox<SkillRooted> rooted, Outbox<ComboStep> steps,
                 Outbox<SkillStarted> started) {
  const SkillStarter starter{pack,       terrain, index,  sets,   bodies,    clock,
                             agents,     combos,  vitals, skills, cooldowns, intents,
                             animations, impacts, rooted, steps,  started};
  for (SkillRequest& request : queue.requests.In(range)) {
    if (starter.TryToStart(request)) request.expires = {};
  }
  ForEachPrefetched(
      requests.From(range), [&](const SkillRequest& request) { starter.PrefetchRows(request); },
      [&](const SkillRequest& request) {
        if (!starter.TryToStart(request) && request.expires > clock.now) postponed.Post({request});
      });
}

void TrimQueues(SkillQueue& queue, Tick now) {
  queue.requests.RemoveIf([now](const SkillRequest& request) { return request.expires <= now; });
  for (std::span<SkillRequest> rest = queue.requests; !rest.empty();) {
    const std::span<SkillRequest> own = TakeFirstAgent(rest);
    for (size_t i = 0; i + SkillQueue::kLength < own.size(); ++i) own[i].expires = {};
  }
  queue.requests.RemoveIf([](const SkillRequest& request) { return request.expires == Tick{}; });
}

void QueueSkills(Clock clock, const Events<Postponed>& postponed, const Events<SkillRooted>& rooted,
                 Agents& agents, SkillQueue& queue) {
  rooted.ForEach([&](const SkillRooted& event) { agents.status[event.agent] |= status::kBusy; });
  postponed.ForEach([&](const Postponed& event) { queue.requests.Stage(event.request); });
  queue.requests.Commit();
  TrimQueues(queue, clock.now);
}

// A looping montage has no end of its own, and on its skill's last tick it may pass notifies of a
// further pass. So this ends the skill, with the effects of only those notifies that are in time.
void EndLoopingSkills(const Pack& pack, const AnimationSets& sets, Tick now, AgentRange range,
                      Agents& agents, Skills& skills, Animations& animations,
                      Outbox<Impact> impacts) {
  if (std::ranges::none_of(pack.skills, [](const Skill& skill) { return skill.loops > 1; })) return;
  for (const uint32_t row : range) {
    const Montage montage = animations.montage[row];
    if (!montage.loop || !montage || !skills.cast[row].skill || !agents.IsAlive(row)) continue;
    const Cast& cast = skills.cast[row];
    const AnimationSets::Slot& slot = sets.Of(agents.unit[row]).slots[montage.slot];
    const int64_t end = int64_t{pack.skills[cast.skill].loops} * slot.length;
    if (pack.skills[cast.skill].loops == 1 || montage.TimeAt(now) < end) continue;
    ForEachNotify(slot, montage.TimeAt(now + -1), end - 1, [&](NotifyKind kind) {
      if (kind == NotifyKind::kHit) PostEffects(pack, agents, row, cast, Moment::kHit, impacts);
      if (kind == NotifyKind::kRelease)
        PostEffects(pack, agents, row, cast, Moment::kRelease, impacts);
    });
    StopMontage(row, animations);
    skills.Cancel(row, agents);
  }
}

void FollowNotifies(const Pack& pack, const AnimationSets& sets, Clock clock, AgentRange range,
                    const Events<Notify>& notifies, Agents& agents, Skills& skills,
                    Animations& animations, Outbox<Impact> impacts) {
  EndLoopingSkills(pack, sets, clock.now, range, agents, skills, animations, impacts);
  for (const Notify& notify : notifies.From(range)) {
    if (notify.category != Category::kMove)
      Prefetch(skills.cast[notify.agent], agents.id[notify.agent], agents.unit[notify.agent],
               agents.squad[notify.agent]);
  }
  for (const Notify& notify : notifies.From(range)) {
    if (notify.category == Category::kMove) continue;
    const Cast& cast = skills.cast[notify.agent];
    if (!cast.skill) continue;
    if (notify.kind == NotifyKind::kHit)
      PostEffects(pack, agents, notify.agent, cast, Moment::kHit, impacts);
    if (notify.kind == NotifyKind::kRelease)
      PostEffects(pack, agents, notify.agent, cast, Moment::kRelease, impacts);
    if (notify.kind == NotifyKind::kEnd) skills.Cancel(notify.agent, agents);
  }
}

// Applies `source_end` effects. The ended source identifies the skill, so the wait needs no state
// and can outlast the montage.
void FollowSourceEnds(const Pack& pack, const Agents& agents, const Bodies& bodies,
                      const Events<SourceEnded>& ended, Outbox<Impact> impacts) {
  ended.ForEach([&](const SourceEnded& end) {
    if (end.why != SourceEnd::kFinished) return;
    const Unit& unit = pack.units[agents.unit[end.agent]];
    bool found = false;
    const auto follow = [&](Ref<Skill> skill) {
      if (!skill || OwnSourceOf(pack, pack.skills[skill]) != end.def) return;
      found = true;
      PostEffects(pack, agents, end.agent, {bodies.position[end.agent], {}, skill},
                  Moment::kSourceEnd, impacts);
    };
    for (const Ref<Skill> skill : unit.skills) follow(skill);
    // A later step acts once, though several combos may share it.
    ForEachSkillOf(pack, unit, [&](Ref<Skill> step) {
      if (!found) follow(step);
    });
  });
}

}  // namespace

Ref<SourceDef> OwnSourceOf(const Pack& pack, const Skill& skill) {
  for (const Ref<Effect> ref : skill.effects) {
    if (!ref) continue;
    const Effect& effect = pack.effects[ref];
    if (effect.source && effect.to == Recipient::kSelf && effect.on != Moment::kSourceEnd)
      return effect.source;
  }
  return {};
}

bool InRange(const Pack& pack, const Agents& agents, const Bodies& bodies, const Skill& skill,
             uint32_t agent, uint32_t target, Fixed slack) {
  const Fixed reach = skill.range + slack + pack.units[agents.unit[agent]].radius +
                      pack.units[agents.unit[target]].radius +
                      Max(bodies.z[agent] - bodies.z[target], 0_fx) * skill.height_reach;
  const int64_t squared = LengthSquared(bodies.At(target) - bodies.At(agent));
  return squared <= Square(reach) && squared >= Square(Max(skill.least_range - slack, 0_fx));
}

void PrefetchAgent(const Agents& agents, const Bodies& bodies, AgentId agent) {
  const uint32_t row = agent.index();
  if (row >= agents.rows()) return;
  Prefetch(agents.id[row], agents.life[row], agents.status[row], agents.team[row], agents.unit[row],
           bodies.position[row], bodies.z[row]);
}

void SkillQueue::Enqueue(const SkillRequest& request) {
  requests.Stage(request);
  requests.Commit();
  TrimQueues(*this, {});
}

void Skills::Declare(ColumnList& columns) {
  columns.Add("cast", cast, Rows::kAgents, Audience::kOwner);
}

void SkillQueue::Declare(ColumnList& columns) {
  columns.Add("skill_queue", requests, Rows::kPool, Audience::kOwner);
}

void Skills::Register(Registry& registry) {
  registry.AddPackCheck(CheckSkills);
  registry.AddPart<Skills>(Scope::kHero);
  registry.AddEvent<SkillRequest>();
  registry.AddEvent<Postponed>();
  registry.AddEvent<SkillRooted>();
  registry.AddEvent<SkillStarted>();
  registry.AddEvent<Impact>();
}

const SystemFunction kStartSkills = SystemFunction::Of<&StartSkills>();
const SystemFunction kQueueSkills = SystemFunction::Of<&QueueSkills>();
const SystemFunction kFollowNotifies = SystemFunction::Of<&FollowNotifies>();
const SystemFunction kFollowSourceEnds = SystemFunction::Of<&FollowSourceEnds>();

}  // namespace phalanx
