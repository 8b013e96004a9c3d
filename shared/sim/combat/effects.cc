#include "sim/combat/effects.h"

#include "sim/agents/bodies.h"
#include "sim/combat/buffs.h"
#include "sim/combat/damage.h"
#include "sim/combat/damage_formula.h"
#include "sim/combat/effect_area.h"
#include "sim/combat/projectiles.h"
#include "sim/combat/skills.h"
#include "sim/content/arms.h"
#include "sim/content/pack.h"
#include "sim/core/registry.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/spatial/spatial_index.h"

namespace phalanx {
namespace {

// How far a target may have backed off since the swing began, and still be hit.
constexpr Fixed kReachSlack = 0.75_fx;
// The most victims of one area effect in a cell of 2 square metres, which normally holds about four
// agents. Without the cap, a pile of casters would cost quadratic time.
constexpr uint32_t kMostStruckInCell = 24;

class EffectApplier : private EffectContext, private EffectOutboxes {
 public:
  EffectApplier(const EffectContext& context, const EffectOutboxes& outboxes)
      : EffectContext(context), EffectOutboxes(outboxes) {}

  void Apply(const Impact& impact) const {
    const Effect& effect = pack.effects[impact.effect];
    const bool has_target = agents.IsAlive(impact.target);
    const Vec3 point = WithZ(impact.aim, terrain.GroundAt(impact.aim));
    // A projectile acts from where it has landed, and a skill from its caster.
    const Vec3 origin = impact.skill ? bodies.At(impact.caster) : point;
    const Vec3 aim = has_target && impact.skill ? bodies.At(impact.target.index()) : point;
    if (LengthSquared((aim - origin).xy()) < Square(effect.beyond)) return;
    if (effect.projectile) launches.Post({impact.by, effect.projectile, impact.target, aim.xy()});

    switch (effect.to) {
      case Recipient::kSelf:
        Receive(impact, {.agent = impact.caster, .aim = aim, .target = impact.target});
        break;
      case Recipient::kTarget:
        if (has_target && (!impact.skill || Reaches(impact))) {
          Receive(
              impact,
              {impact.target.index(), {}, origin, impact.skill ? impact.by.id : AgentId{}, true});
        }
        break;
      case Recipient::kAroundTarget:
        Spread(impact, aim, aim.xy(), {});
        break;
      case Recipient::kAroundSelf:
        Spread(impact, origin, aim.xy(), impact.by.id);
        break;
    }
  }

 private:
  // A blow needs its target within reach, in front and not behind a wall.
  bool Reaches(const Impact& impact) const {
    const uint32_t target = impact.target.index();
    const Vec2 from = bodies.position[impact.caster];
    const Vec2 to = bodies.position[target];
    return InRange(pack, agents, bodies, pack.skills[impact.skill], impact.caster, target,
                   kReachSlack) &&
           Dot(to - from, CoarseDirection(bodies.yaw[impact.caster])) >= 0_fx &&
           terrain.IsClear(from, to);
  }

  void Spread(const Impact& impact, Vec3 centre, Vec2 aim, AgentId follow) const {
    const Effect& effect = pack.effects[impact.effect];
    const EffectArea area(pack, bodies, impact, centre.xy(), aim);
    const uint32_t enemies = EnemiesOf(impact.team);
    const uint32_t teams = effect.affects == Side::kEnemies  ? enemies
                           : effect.affects == Side::kAllies ? ~enemies
                                                             : UINT32_MAX;
    // A structure's own area comes from its top, and is not stopped by its walls.
    const bool from_above = !impact.skill && effect.to == Recipient::kAroundSelf;
    const auto reach = [&](uint32_t row, uint32_t team, Vec2 position) {
      if ((teams >> team & 1) != 0 && area.Holds(position) &&
          (from_above || terrain.IsClear(centre.xy(), position)))
        Receive(impact, {row, {}, centre, follow, true});
    };
    // The caster is tested apart, as a client that predicts its hero has no index.
    const uint32_t caster = impact.skill ? impact.caster : UINT32_MAX;
    if (impact.skill && Within(bodies.position[caster] - area.centre(), area.radius()))
      reach(caster, impact.team, bodies.position[caster]);
    index.ForEachWithin(
        area.centre(), area.radius(),
        [&](const Neighbour& other) {
          if (other.row != caster) reach(other.row, other.team, other.position);
        },
        kMostStruckInCell);
  }

  // `request` says who receives the effect, and from where.
  void Receive(const Impact& impact, SourceRequest request) const {
    const Effect& effect = pack.effects[impact.effect];
    const auto boosted = [&](Fixed base, Fixed charge) {
      return boost(base, buffs.PointsOf(pack, agents, impact.by, effect.attribute), charge);
    };
    if (effect.damage != 0_fx) {
      const bool by_hand = impact.skill && pack.skills[impact.skill].range < kShortestShot;
      blows.Post({impact.by, request.agent, boosted(effect.damage, effect.charge * impact.momentum),
                  effect.to == Recipient::kTarget ? Delivery::kAimed : Delivery::kArea,
                  by_hand ? Reach::kByHand : Reach::kFromAfar,
                  impact.skill ? bodies.position[impact.caster] : impact.shot_from});
    }
    if (effect.heal != 0_fx) heals.Post({request.agent, boosted(effect.heal, {})});
    if (effect.buff) buff_requests.Post({request.agent, effect.buff, impact.by, impact.target});
    if (effect.ends) sources.Post({.agent = request.agent, .def = effect.ends, .ends = true});
    request.def = effect.source;
    if (effect.source) sources.Post(request);
  }
};

}  // namespace

void ApplyImpacts(const EffectContext& context, const Machine& machine, Events<Impact>& impacts,
                  ImpactBatches& batches, const EffectOutboxes& posted) {
  const auto prefetch = [&](const Impact& impact) {
    PrefetchAgent(context.agents, context.bodies, impact.target);
    if (!impact.skill) return;
    PrefetchAgent(context.agents, context.bodies, impact.by.id);
    Prefetch(context.bodies.yaw[impact.caster]);
  };
  const auto apply = [&](std::span<const Impact> batch, auto... outboxes) {
    const EffectApplier applier(context, {outboxes...});
    ForEachPrefetched(batch, prefetch, [&](const Impact& impact) { applier.Apply(impact); });
  };
  batches.Run(machine, impacts, apply, posted.blows, posted.heals, posted.launches,
              posted.buff_requests, posted.sources);
  impacts.Clear();
}

void RegisterEffects(Registry& registry) {
  registry.AddPackCheck(CheckEffectAreas);
  registry.AddPart<ImpactBatches>();
}

const SystemFunction kApplyEffects = SystemFunction::Of<&ApplyEffects<ExactBoost>>();

}  // namespace phalanx
