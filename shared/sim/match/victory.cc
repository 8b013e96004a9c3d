#include "sim/match/victory.h"

#include <bit>

#include "sim/agents/squad_tactics.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"
#include "sim/core/system.h"

namespace phalanx {
namespace {

// From an army's break to the end of the match, in which it runs and is pursued.
constexpr Fixed kPursuitSeconds = 6_fx;

void CheckVictory(const Pack& pack, Clock clock, const SquadTactics& tactics, Match& match) {
  uint32_t beaten = 0;
  for (uint32_t team = 0; team < tactics.teams.rows(); ++team) {
    const TeamMorale& morale = tactics.teams[team];
    if (morale.broken && clock.now - morale.broke_at >= clock.rate.Ticks(kPursuitSeconds))
      beaten |= 1U << team;
  }
  DecideMatch(pack, clock, beaten, match);
}

}  // namespace

void DecideMatch(const Pack& pack, Clock clock, uint32_t beaten, Match& match) {
  MatchStatus& status = match.status[0];
  for (const uint32_t alive : match.alive) status.agent_ticks += alive;
  if (status.ending != Ending::kNone) return;
  uint32_t standing = 0;
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    const uint32_t team = pack.slots[slot].team.index;
    if (!match.seats[slot].surrendered && match.alive[team] > 0) standing |= 1U << team;
  }
  standing &= ~beaten;
  const bool judged = pack.settings[0].last_team_wins;
  if (judged && status.teams_at_start > 1 && std::popcount(standing) == 1) {
    status.ending = Ending::kLastTeam;
    status.winner = Ref<Team>::At(std::countr_zero(standing));
  } else if (judged && status.teams_at_start > 0 && standing == 0) {
    status.ending = Ending::kNobodyLeft;
  } else if (clock.now.count >=
             static_cast<uint32_t>(pack.settings[0].time_limit * clock.rate.per_second)) {
    status.ending = Ending::kTimeLimit;
  }
}

const SystemFunction kCheckVictory = SystemFunction::Of<&CheckVictory>();

}  // namespace phalanx
