#include "sim/match/army_morale.h"

#include "sim/agents/bodies.h"
#include "sim/agents/rows.h"
#include "sim/agents/squad_tactics.h"
#include "sim/combat/buffs.h"
#include "sim/content/arms.h"
#include "sim/core/match_state.h"
#include "sim/core/system.h"
#include "sim/nav/terrain.h"
#include "sim/root_motion/source_pool.h"
#include "sim/spatial/spatial_index.h"
#include "sim/squads/squad_upkeep.h"
#include "sim/vision/vision.h"

namespace phalanx {
namespace {

constexpr Fixed kShortestFlight = 15_fx;  // Seconds, unless it reaches the edge of the map.
constexpr Fixed kLongestRout = 45_fx;     // After which even one who is cornered gives itself up.
constexpr Fixed kEscapeDistance = 25_fx;
constexpr Fixed kEdgeMargin = 3_fx;
constexpr Purpose kLeavingRoll("leave");

// It takes the whole State, as it resets a row in every column.
void LeaveTheField(State& state, Clock clock, const Terrain& terrain, const SpatialIndex& index,
                   const Vision& vision, const Agents& agents, const Bodies& bodies,
                   const Squads& squads, const Buffs& buffs, const Sources& sources,
                   SquadTactics& tactics, Match& match) {
  for (uint32_t number = 0; number < squads.squads.rows(); ++number) {
    const SquadCondition& condition = tactics.squads[number];
    if (!condition.shattered || !clock.Every(kReviewPeriod, clock.TurnOf(number))) continue;
    const Squad& squad = squads.squads[number];
    const int64_t ticks = clock.now - condition.routed;
    for (const uint32_t row : squad.members()) {
      if (!agents.IsAlive(row) || !sources.pool.Of(row).empty() || buffs.IsAttached(row)) continue;
      const Vec2 at = bodies.position[row];
      // They melt away over a few seconds, and not all at once.
      const auto slips_away = [&] {
        return ticks >= clock.rate.Ticks(kShortestFlight) &&
               clock.dice.Fraction(agents.id[row].raw, kLeavingRoll) < 0.15_fx &&
               (ticks >= clock.rate.Ticks(kLongestRout) ||
                index.Nearest(
                    at, kEscapeDistance, EnemiesOf(squad.team),
                    [&](const Neighbour& other) {
                      return vision.Sees(squad.team, other.position);
                    }) == nullptr);
      };
      if (at == terrain.Confine(at, kEdgeMargin) && !slips_away()) continue;
      ClearRow(state, row);
      --match.alive[squad.team];
      ++tactics.teams[squad.team].fled;
    }
  }
}

// Of the armies that would break on one tick, the one with most still standing holds if no other
// does. Where the last team does not win, reinforcements and rallies can mend a break.
void BreakArmies(const Pack& pack, Clock clock, const Squads& squads, SquadTactics& tactics) {
  if (clock.now.count > 1 && !clock.Every(kReviewPeriod, 0)) return;
  struct Strength {
    uint32_t alive = 0, standing = 0, fearless = 0;
  };
  std::array<Strength, kMaxTeams> strengths{};
  for (const Squad& squad : squads.squads) {
    if (squad.is_hero) continue;
    Strength& strength = strengths[squad.team];
    strength.alive += squad.alive;
    strength.standing += squad.routing ? 0 : squad.alive;
    strength.fearless += IsFearless(pack.units[squad.unit]) ? squad.alive : 0;
  }

  const Settings& settings = pack.settings[0];
  uint32_t breaking = 0;
  uint32_t holding = 0;
  uint32_t strongest = 0;  // Of those that are breaking.
  for (uint32_t team = 0; team < tactics.teams.rows(); ++team) {
    TeamMorale& morale = tactics.teams[team];
    const Strength& strength = strengths[team];
    morale.peak = std::max(morale.peak, strength.alive);
    morale.standing = strength.standing;
    if (morale.broken && settings.last_team_wins) continue;
    const bool breaks = strength.alive > 0 && strength.fearless * 2 <= strength.standing &&
                        Fixed::Ratio(strength.standing, morale.peak) < settings.tactics.break_share;
    if (breaks) strongest = std::max(strongest, strength.standing);
    if (!breaks && strength.alive > 0) morale.broken = false;
    (breaks ? breaking : holding) |= strength.alive > 0 ? 1U << team : 0;
  }
  for (uint32_t team = 0; team < tactics.teams.rows(); ++team) {
    TeamMorale& morale = tactics.teams[team];
    const bool outlasts = holding == 0 && morale.standing == strongest && settings.last_team_wins;
    if ((breaking >> team & 1) == 0 || morale.broken || outlasts) continue;
    morale.broken = true;
    morale.broke_at = clock.now;
  }
}

}  // namespace

const SystemFunction kLeaveTheField = SystemFunction::Of<&LeaveTheField>();
const SystemFunction kBreakArmies = SystemFunction::Of<&BreakArmies>();

}  // namespace phalanx
