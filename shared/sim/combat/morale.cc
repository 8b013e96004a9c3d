#include "sim/combat/morale.h"

#include <utility>
#include <vector>

#include "sim/agents/squad_plans.h"
#include "sim/agents/tree_memory.h"
#include "sim/combat/damage.h"
#include "sim/combat/direction.h"
#include "sim/combat/vitals.h"
#include "sim/content/arms.h"
#include "sim/core/match_state.h"
#include "sim/core/registry.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/sightings.h"

namespace phalanx {
namespace {

constexpr Fixed kCompanyRadius = 32_fx;
constexpr int kCompanyShift = 21;    // Cells of that size.
constexpr size_t kMostCompany = 48;  // In each row of cells.
// The share of the morale that losses have cost which a squad never regains. In a broken army it is
// all.
constexpr Fixed kLastingShare = 0.45_fx;
constexpr Fixed kRallyingDistance = 20_fx;
constexpr Fixed kLongestRally = 90_fx;   // Seconds. One that has not rallied by then never will.
constexpr Fixed kHemmedInWithin = 6_fx;  // Of a wall.
constexpr Fixed kCalmSeconds = 3_fx;
// Side blows below this level are those of a ragged front.
constexpr Fixed kRaggedFront = 0.2_fx;

// The living squads, sorted by cell, to find those round one of them.
struct SquadGrid {
  std::vector<uint64_t> keys;
};

uint64_t CompanyKey(int32_t column, int32_t row, uint32_t number) {
  return static_cast<uint64_t>(row + 1) << 48 | static_cast<uint64_t>(column + 1) << 32 | number;
}

// The agents in the squads round one squad.
struct Company {
  int32_t friends = 0;
  int32_t routing_friends = 0;
  int32_t routing_enemies = 0;
};

void CountUp(uint8_t& count, int more) {
  count = static_cast<uint8_t>(std::min(count + more, 255));
}

void ShakeSquads(const Pack& pack, Clock clock, const Agents& agents, const Events<Hit>& hits,
                 const Events<Death>& deaths, Squads& squads, SquadTactics& tactics,
                 Sightings& sightings) {
  hits.ForEach([&](const Hit& hit) {
    const Blow& blow = hit.blow;
    const uint32_t team = agents.team[blow.victim];
    if (blow.reach == Reach::kNowhere || blow.by.squad.index >= squads.squads.size() ||
        squads.squads[blow.by.squad].team == team)
      return;
    SquadCondition& condition = tactics.squads[agents.squad[blow.victim].index];
    if (blow.reach == Reach::kByHand) {
      CountUp(condition.side_blows, static_cast<int>(hit.arc));
    } else {
      CountUp(condition.missile_hits, 1);
      sightings.Reveal(team, blow.by.squad.index, squads.squads[blow.by.squad], blow.from);
      if (condition.in_melee) return;  // Its threat is the enemy at hand.
    }
    condition.threat = blow.from;
    condition.attacked = clock.now;
    condition.attacker = blow.by.squad.index;
  });

  const TacticsSettings& settings = pack.settings[0].tactics;
  deaths.ForEach([&](const Death& death) {
    Squad& squad = squads.squads[agents.squad[death.victim.index()]];
    if (!squad.is_hero) return Shake(pack, settings.loss_shock / squad.size, squad);
    for (Squad& other : squads.squads) {
      if (other.slot == squad.slot) Shake(pack, settings.hero_shock, other);
    }
  });
}

// A bit for each team that has had losses, and has not killed a tenth more.
uint32_t LosingTeams(const Pack& pack, const Match& match) {
  std::array<int64_t, kMaxTeams> balances{};
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    for (uint32_t unit = 0; unit < pack.units.rows(); ++unit) {
      const Tally& tally = match.tallies[match.TallyRow(slot, Ref<Unit>::At(unit))];
      balances[pack.slots[slot].team.index] +=
          int64_t{tally.kills} * 10 - int64_t{tally.losses} * 11;
    }
  }
  uint32_t losing = 0;
  for (uint32_t team = 0; team < kMaxTeams; ++team) losing |= balances[team] < 0 ? 1U << team : 0;
  return losing;
}

class MoraleUpdater {
 public:
  MoraleUpdater(const Pack& pack, Clock clock, const Terrain& terrain, const SpatialIndex& index,
                const Vision& vision, const SquadPlans& plans, const SquadGrid& grid,
                const Match& match, const Sightings& sightings, Squads& squads,
                SquadTactics& tactics)
      : pack_(pack),
        settings_(pack.settings[0].tactics),
        clock_(clock),
        terrain_(terrain),
        index_(index),
        vision_(vision),
        plans_(plans),
        keys_(grid.keys),
        sightings_(sightings),
        losing_teams_(LosingTeams(pack, match)),
        squads_(squads.squads),
        tactics_(tactics) {
    for (uint32_t number = 0; number < squads_.rows(); ++number) {
      const Squad& squad = squads_[number];
      if (squad.alive > 0 && squad.fighting && !tactics.squads[number].shoots)
        teams_in_melee_ |= 1U << squad.team;
    }
  }

  void MoveMorale(uint32_t number) const {
    Squad& squad = squads_[number];
    SquadCondition& condition = tactics_.squads[number];
    // About the number of blows that a flank takes between two updates.
    const Fixed full = Fixed::Ratio(squad.alive, 50) + 1_fx;
    const Fixed exposure = Fixed::FromInt(std::exchange(condition.side_blows, 0)) / full;
    const Fixed fire = Fixed::FromInt(std::exchange(condition.missile_hits, 0)) / full;
    condition.flanked = Min(Lerp(condition.flanked, exposure, 0.3_fx), 2_fx);
    const bool attacked = condition.WasAttackedWithin(kCalmSeconds, clock_);
    condition.under_fire = fire > 0_fx || (condition.under_fire && attacked && !condition.in_melee);

    const Company company = CompanyOf(number);
    condition.in_press = squad.order.kind == OrderKind::kAttack && !squad.routing &&
                         plans_.plans[number].held_up * 2 > squad.alive &&
                         (teams_in_melee_ >> squad.team & 1) != 0 && IsHemmedIn(number);
    const auto share = [&](int32_t count) {
      return Fixed::Ratio(std::min<int32_t>(count, squad.alive), squad.alive);
    };
    Fixed drain = settings_.flanked_drain * Max(condition.flanked - kRaggedFront, 0_fx);
    if (!squad.fighting) drain += settings_.under_fire_drain * Min(fire, 2_fx);
    const bool strained =
        condition.in_melee || (condition.in_press && condition.tiredness() > 0_fx &&
                               (losing_teams_ >> squad.team & 1) != 0);
    if (strained) drain += settings_.tired_drain * condition.tiredness();
    if (!squad.routing) drain += settings_.panic_drain * share(company.routing_friends);
    Fixed gain = settings_.support_gain * share(company.friends) +
                 settings_.pursuit_gain * share(company.routing_enemies);
    if (!attacked && !strained && (squad.routing || company.routing_friends == 0))
      gain += settings_.morale_recovery;

    const Fixed ceiling = Max(CeilingOf(squad), squad.morale);
    if (!condition.shattered) squad.morale = Min(squad.morale + gain * kReviewPeriod, ceiling);
    Shake(pack_, drain * kReviewPeriod, squad);
  }

  bool Routs(uint32_t number) const {
    const Squad& squad = squads_[number];
    return !squad.routing && !IsFearless(pack_.units[squad.unit]) &&
           (squad.morale < settings_.rout_morale || IsLost(squad));
  }

  bool CanNeverRally(uint32_t number) const {
    const Squad& squad = squads_[number];
    return tactics_.squads[number].routs > settings_.rallies ||
           CeilingOf(squad) < settings_.rally_morale || IsLost(squad) ||
           clock_.now - tactics_.squads[number].routed > clock_.rate.Ticks(kLongestRally);
  }

  bool Rallies(uint32_t number) const {
    const Squad& squad = squads_[number];
    return squad.morale >= Max(settings_.rally_morale, settings_.rout_morale) &&
           index_.Nearest(squad.centre, kRallyingDistance, EnemiesOf(squad.team),
                          [&](const Neighbour& other) {
                            return vision_.Sees(squad.team, other.position);
                          }) == nullptr;
  }

 private:
  // Whether its way to the enemy is through a gap. A reserve in the open only waits its turn.
  bool IsHemmedIn(uint32_t number) const {
    const int32_t cells = terrain_.ClearanceOf(terrain_.CellAt(squads_[number].goal));
    return plans_.plans[number].has_gap ||
           terrain_.cell_size() * std::min(cells, 100) < kHemmedInWithin;
  }

  bool IsLost(const Squad& squad) const {
    return tactics_.teams[squad.team].broken && pack_.settings[0].last_team_wins;
  }

  Fixed CeilingOf(const Squad& squad) const {
    const Fixed lost = Fixed::Ratio(std::max(squad.size - squad.alive, 0), squad.size);
    const Fixed lasting = tactics_.teams[squad.team].broken ? 1_fx : kLastingShare;
    return Max(0_fx,
               100_fx - settings_.loss_shock * lasting * lost / pack_.units[squad.unit].courage);
  }

  Company CompanyOf(uint32_t number) const {
    const Squad& squad = squads_[number];
    const int32_t column = squad.centre.x.raw >> kCompanyShift;
    Company company;
    for (const int32_t step : {-1, 0, 1}) {
      const int32_t row = (squad.centre.y.raw >> kCompanyShift) + step;
      auto key = std::lower_bound(keys_.begin(), keys_.end(), CompanyKey(column - 1, row, 0));
      for (size_t read = 0;
           key != keys_.end() && *key < CompanyKey(column + 2, row, 0) && read < kMostCompany;
           ++key, ++read) {
        const Squad& other = squads_[*key & UINT32_MAX];
        if (&other == &squad || !Within(other.centre - squad.centre, kCompanyRadius)) continue;
        if (other.team == squad.team) {
          (other.routing ? company.routing_friends : company.friends) += other.alive;
        } else if (other.routing) {
          const auto theirs = static_cast<uint32_t>(*key);
          const Sighting seen = sightings_.Of(squad.team, theirs, other, tactics_.squads[theirs]);
          company.routing_enemies += seen.in_sight() ? seen.count : 0;
        }
      }
    }
    return company;
  }

  const Pack& pack_;
  const TacticsSettings& settings_;
  Clock clock_;
  const Terrain& terrain_;
  const SpatialIndex& index_;
  const Vision& vision_;
  const SquadPlans& plans_;
  const std::vector<uint64_t>& keys_;
  const Sightings& sightings_;
  uint32_t losing_teams_;
  uint32_t teams_in_melee_ = 0;
  Column<Squad>& squads_;
  SquadTactics& tactics_;
};

// Every squad's morale moves before any routs, so the order of the squads favours no side.
void UpdateMorale(const Pack& pack, Clock clock, const Terrain& terrain, const SpatialIndex& index,
                  const Agents& agents, const Match& match, const Vision& vision,
                  const SquadPlans& plans, const Sightings& sightings, SquadGrid& grid,
                  Squads& squads, SquadTactics& tactics, TreeMemory& memory,
                  Events<SquadRouted>& routs, Events<SquadRallied>& rallies) {
  if (!clock.Every(kReviewPeriod, 0)) return;
  grid.keys.clear();
  for (uint32_t number = 0; number < squads.squads.rows(); ++number) {
    const Squad& squad = squads.squads[number];
    if (squad.alive == 0 || squad.size == 0) continue;
    grid.keys.push_back(CompanyKey(squad.centre.x.raw >> kCompanyShift,
                                   squad.centre.y.raw >> kCompanyShift, number));
  }
  std::sort(grid.keys.begin(), grid.keys.end());
  const MoraleUpdater updater(pack, clock, terrain, index, vision, plans, grid, match, sightings,
                              squads, tactics);
  for (const uint64_t key : grid.keys) updater.MoveMorale(static_cast<uint32_t>(key));

  for (const uint64_t key : grid.keys) {
    const auto number = static_cast<uint32_t>(key);
    Squad& squad = squads.squads[number];
    SquadCondition& condition = tactics.squads[number];
    if (squad.is_hero) continue;
    const bool was_routing = squad.routing;
    if (updater.Routs(number)) {
      squad.routing = true;
      squad.fighting = false;
      squad.morale = Min(squad.morale, pack.settings[0].tactics.rout_morale);
      CountUp(condition.routs, 1);
      condition.routed = clock.now;
      ++tactics.teams[squad.team].routs;
      routs.Post({number});
    }
    if (!squad.routing) continue;
    condition.shattered = condition.shattered || updater.CanNeverRally(number);
    if (was_routing && !condition.shattered && updater.Rallies(number)) {
      squad.routing = false;
      squad.reshaping = true;
      squad.facing = AngleOf(condition.threat - squad.centre);
      ++tactics.teams[squad.team].rallies;
      rallies.Post({number});
    }
    if (squad.routing == was_routing) continue;
    squad.stage = Stage::kWaiting;
    for (const uint32_t row : squad.members()) memory.woken[row] = agents.IsAlive(row) ? 1 : 0;
  }
}

}  // namespace

void Shake(const Pack& pack, Fixed shock, Squad& squad) {
  if (squad.is_hero) return;
  const Unit& unit = pack.units[squad.unit];
  const Fixed least = IsFearless(unit) ? pack.settings[0].tactics.rout_morale : 0_fx;
  squad.morale = Max(least, squad.morale - shock / unit.courage);
}

void RegisterMorale(Registry& registry) {
  registry.AddPart<SquadGrid>(Scope::kWorld, SinceRules(2));
  registry.AddEvent<Overrun>(SinceRules(2));
}

const SystemFunction kShakeSquads = SystemFunction::Of<&ShakeSquads>();
const SystemFunction kUpdateMorale = SystemFunction::Of<&UpdateMorale>();

}  // namespace phalanx
