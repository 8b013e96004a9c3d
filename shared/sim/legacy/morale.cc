#include "sim/legacy/morale.h"

#include "sim/combat/vitals.h"
#include "sim/content/pack.h"
#include "sim/squads/squad_upkeep.h"

namespace phalanx::legacy {
namespace {

// What losing every member would cost a squad of courage 1.
constexpr Fixed kMoraleForWipeout = 120_fx;
constexpr Fixed kMoraleRecovery = 4_fx;  // A second.
constexpr Fixed kRoutMorale = 25_fx;
constexpr Fixed kRallyMorale = 60_fx;

void ShakeByDeaths(const Pack& pack, const Agents& agents, const Events<Death>& deaths,
                   Squads& squads) {
  deaths.ForEach([&](const Death& death) {
    Squad& squad = squads.squads[agents.squad[death.victim.index()]];
    const Fixed shock = kMoraleForWipeout / pack.units[squad.unit].courage / squad.size;
    if (!squad.is_hero) squad.morale = Max(0_fx, squad.morale - shock);
  });
}

}  // namespace

bool RecoverMorale(const SpatialIndex& index, Squad& squad) {
  if (!squad.fighting || squad.routing)
    squad.morale = Min(100_fx, squad.morale + kMoraleRecovery * kReviewPeriod);
  squad.routing = squad.morale < (squad.routing ? kRallyMorale : kRoutMorale);
  if (!squad.routing) return false;
  const Neighbour* threat = index.Nearest(squad.centre, 60_fx, EnemiesOf(squad.team),
                                          [](const Neighbour& /*other*/) { return true; });
  if (threat != nullptr) squad.flight = AngleOf(squad.centre - threat->position);
  return true;
}

const SystemFunction kShakeSquads = SystemFunction::Of<&ShakeByDeaths>();

}  // namespace phalanx::legacy
