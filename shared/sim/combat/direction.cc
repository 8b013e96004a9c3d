#include "sim/combat/direction.h"

#include "sim/combat/damage.h"
#include "sim/combat/effects.h"
#include "sim/combat/morale.h"
#include "sim/content/pack.h"
#include "sim/core/system.h"

namespace phalanx {
namespace {

constexpr Purpose kShieldRoll("shield");
constexpr Fixed kSteepestAdvantage = 0.3_fx;
constexpr Fixed kSlowestCharge = 0.5_fx;  // Of top speed.

// For an offset of (ahead, to the right). The front and the rear are each `spread` times as wide as
// they are deep.
Arc ArcOfOffset(Vec2 offset, Fixed spread) {
  if (Abs(offset.y) > Abs(offset.x) * spread) return Arc::kFlank;
  return offset.x >= 0_fx ? Arc::kFront : Arc::kRear;
}

void MeetShieldsAndSpears(const Pack& pack, Clock clock, const Agents& agents, const Bodies& bodies,
                          const SquadTactics& tactics, Squads& squads, Events<Impact>& impacts,
                          Events<Overrun>& overruns, Events<Blow>& blows) {
  const Facings facings{pack, agents, bodies, squads, tactics};
  impacts.RemoveIf([&](const Impact& impact) {
    const Effect& effect = pack.effects[impact.effect];
    const bool charges = impact.skill && effect.charge > 0_fx && impact.momentum >= kSlowestCharge;
    if ((impact.skill && !charges) || effect.to != Recipient::kTarget ||
        !agents.IsAlive(impact.target))
      return false;
    const uint32_t victim = impact.target.index();
    const Unit& unit = pack.units[agents.unit[victim]];
    if (!charges) {
      return clock.dice.Fraction(impact.target.raw, kShieldRoll, impact.by.id.raw) < unit.shield &&
             facings.ArcOf(victim, impact.shot_from) == Arc::kFront;
    }

    const Arc arc = facings.ArcOf(victim, bodies.position[impact.caster]);
    if (arc == Arc::kFront && unit.brace > 0_fx) {
      const Fixed share = Min(unit.brace * (1_fx + effect.charge * impact.momentum), 100_fx);
      const Fixed damage = Fixed::FromRaw(
          std::min<int64_t>(int64_t{effect.damage.raw} * share.raw / Fixed::kOne, INT32_MAX));
      blows.Post({AuthorOf(agents, victim), impact.caster, damage, Delivery::kArea, Reach::kByHand,
                  bodies.position[victim]});
      return true;
    }
    Squad& squad = squads.squads[agents.squad[victim]];
    const Fixed shock = pack.settings[0].tactics.charge_shock * (1 + static_cast<int32_t>(arc));
    Shake(pack, shock / std::max<int32_t>(squad.alive, 8), squad);
    if (arc != Arc::kFront && effect.overrun) overruns.Post({impact});
    return false;
  });
  overruns.Drain([&](Overrun overrun) {
    overrun.impact.effect = pack.effects[overrun.impact.effect].overrun;
    impacts.Post(overrun.impact);
  });
}

}  // namespace

Arc Facings::ArcOf(uint32_t victim, Vec2 from) const {
  const Squad& squad = squads.squads[agents.squad[victim]];
  if (squad.routing) return Arc::kRear;
  const SquadCondition& condition = tactics.squads[agents.squad[victim].index];
  const bool formed = condition.IsFormed(squad);
  const Vec2 ahead = CoarseDirection(formed ? condition.front : bodies.yaw[victim]);
  const Arc own = ArcOfOffset(ToLocal(from - bodies.position[victim], ahead), 1.73_fx);
  if (!formed || own == Arc::kFront) return own;
  const Vec2 offset = ToLocal(from - squad.centre, ahead);
  return std::min(
      own, ArcOfOffset({offset.x / condition.half_depth, offset.y / condition.half_width}, 1_fx));
}

Fixed Facings::FactorOf(const Blow& blow, Arc arc) const {
  const TacticsSettings& settings = pack.settings[0].tactics;
  Fixed factor = arc == Arc::kFront   ? 1_fx
                 : arc == Arc::kFlank ? settings.flank_damage
                                      : settings.rear_damage;
  if (!agents.IsAlive(blow.by.id)) return factor;
  const uint32_t attacker = blow.by.id.index();
  if (const Fixed drop = bodies.z[attacker] - bodies.z[blow.victim]; drop != 0_fx) {
    const Fixed gradient = drop / Max(Length(bodies.position[blow.victim] - blow.from), 0.5_fx);
    factor = factor * (1_fx + settings.high_ground *
                                  Clamp(gradient, -kSteepestAdvantage, kSteepestAdvantage));
  }
  return factor * Lerp(1_fx, settings.tired_damage,
                       tactics.squads[agents.squad[attacker].index].tiredness());
}

const SystemFunction kMeetShieldsAndSpears = SystemFunction::Of<&MeetShieldsAndSpears>();

}  // namespace phalanx
