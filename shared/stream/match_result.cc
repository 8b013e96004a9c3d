#include "stream/match_result.h"

#include <algorithm>

#include "sim/content/pack.h"
#include "sim/core/state.h"
#include "stream/messages.h"

namespace phalanx {

MatchResult MatchResultOf(const State& state) {
  const Pack& pack = state.pack();
  const Match& match = state.Get<Match>();
  const MatchStatus& status = match.status[0];
  MatchResult result{.tick = status.tick, .ending = status.ending};
  if (status.winner) result.winner = static_cast<uint8_t>(status.winner.index);
  std::vector<Tally> tallies(pack.teams.size());
  for (uint32_t slot = 0; slot < pack.slots.rows(); ++slot) {
    for (uint32_t unit = 0; unit < pack.units.rows(); ++unit)
      tallies[pack.slots[slot].team.index] +=
          match.tallies[match.TallyRow(slot, Ref<Unit>::At(unit))];
  }
  for (size_t team = 0; team < tallies.size(); ++team) {
    const auto damage =
        static_cast<uint32_t>(std::min<uint64_t>(tallies[team].damage / Fixed::kOne, UINT32_MAX));
    result.teams.push_back({match.alive[team], tallies[team].kills, tallies[team].losses, damage});
  }
  return result;
}

std::vector<uint8_t> WriteResult(const MatchResult& result, uint32_t protocol) {
  std::vector<wire::TeamFigures> teams;
  teams.reserve(result.teams.size());
  for (const auto& [alive, kills, losses, damage] : result.teams)
    teams.emplace_back(alive, kills, losses, damage);
  return WriteMessage(
      wire::CreateResultDirect, result.tick.count, result.winner ? *result.winner : -1,
      protocol >= 2 ? result.ending : Ending::kNone, protocol >= 2 ? &teams : nullptr);
}

MatchResult ReadResult(const wire::Result& message) {
  MatchResult result{.tick = {message.tick()}};
  if (message.winner() >= 0) result.winner = static_cast<uint8_t>(message.winner());
  if (message.ending() <= static_cast<uint8_t>(Ending::kScript))
    result.ending = static_cast<Ending>(message.ending());
  for (uint32_t team = 0;
       team < std::min<size_t>(flatbuffers::VectorLength(message.teams()), kMaxTeams); ++team) {
    const wire::TeamFigures& sent = *message.teams()->Get(team);
    result.teams.push_back({sent.alive(), sent.kills(), sent.losses(), sent.damage()});
  }
  return result;
}

}  // namespace phalanx
