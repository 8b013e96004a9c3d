#include "sim/combat/effects.h"

#include "sim/combat/skills.h"
#include "sim/combat/vitals.h"
#include "sim/motion/bodies.h"
#include "sim/motion/source_pool.h"
#include "sim/nav/terrain.h"
#include "sim/pack/pack.h"
#include "sim/space/spatial_index.h"
#include "sim/state.h"

namespace phalanx {
namespace {

// How far a target may have backed off since the swing began, and still be hit.
constexpr Fixed kReachSlack = 0.75_fx;

class EffectApplier {
 public:
  explicit EffectApplier(State& state)
      : pack_(state.pack()),
        terrain_(state.Get<Terrain>()),
        index_(state.Get<SpatialIndex>()),
        agents_(state.Get<Agents>()),
        bodies_(state.Get<Bodies>()),
        blows_(state.Get<Events<Blow>>()),
        sources_(state.Get<Events<SourceRequest>>()) {}

  void Apply(const Impact& impact) const {
    const Effect& effect = pack_.effects[impact.effect];
    const uint32_t caster = impact.caster;
    const bool has_target = agents_.IsAlive(impact.target);
    const Vec3 here = bodies_.At(caster);
    const Vec3 aim = has_target ? bodies_.At(impact.target.index())
                                : WithZ(impact.aim, terrain_.GroundAt(impact.aim));
    if (LengthSquared((aim - here).xy()) < Square(effect.beyond)) return;

    switch (effect.to) {
      case Recipient::kSelf:
        Receive(impact, {.agent = caster, .aim = aim, .target = impact.target});
        break;
      case Recipient::kTarget:
        if (has_target && Reaches(impact)) {
          Receive(impact, {impact.target.index(), {}, here, agents_.id[caster], true});
        }
        break;
      case Recipient::kAroundTarget:
        Spread(impact, aim, {});
        break;
      case Recipient::kAroundSelf:
        Spread(impact, here, agents_.id[caster]);
        break;
    }
  }

 private:
  // A blow needs its target within reach, in front and not behind a wall.
  bool Reaches(const Impact& impact) const {
    const uint32_t target = impact.target.index();
    const Vec2 from = bodies_.position[impact.caster];
    const Vec2 to = bodies_.position[target];
    return InRange(pack_, agents_, bodies_, pack_.skills[impact.skill], impact.caster, target,
                   kReachSlack) &&
           Dot(to - from, CoarseDirection(bodies_.yaw[impact.caster])) >= 0_fx &&
           terrain_.IsClear(from, to);
  }

  void Spread(const Impact& impact, Vec3 centre, AgentId follow) const {
    const Effect& effect = pack_.effects[impact.effect];
    const uint32_t enemies = EnemiesOf(agents_.team[impact.caster]);
    const uint32_t teams = effect.affects == Side::kEnemies  ? enemies
                           : effect.affects == Side::kAllies ? ~enemies
                                                             : UINT32_MAX;
    index_.ForEachWithin(centre.xy(), effect.radius, [&](const Neighbour& other) {
      if ((teams >> other.team & 1) == 0 || !terrain_.IsClear(centre.xy(), other.position)) return;
      Receive(impact, {other.row, {}, centre, follow, true});
    });
  }

  // `request` says who receives the effect, and from where.
  void Receive(const Impact& impact, SourceRequest request) const {
    const Effect& effect = pack_.effects[impact.effect];
    if (effect.damage != 0_fx) blows_.Post({impact.caster, request.agent, effect.damage});
    request.def = effect.source;
    if (effect.source) sources_.Post(request);
  }

  const Pack& pack_;
  const Terrain& terrain_;
  const SpatialIndex& index_;
  const Agents& agents_;
  const Bodies& bodies_;
  Events<Blow>& blows_;
  Events<SourceRequest>& sources_;
};

}  // namespace

void ApplyEffects(State& state, Events<Impact>& impacts) {
  const EffectApplier applier(state);
  impacts.Drain([&](const Impact& impact) { applier.Apply(impact); });
}

}  // namespace phalanx
