// How the match and its teams stand.

#include "c_api/handle.h"
#include "scene/team_colours.h"

using namespace phalanx;         // NOLINT(google-build-using-namespace)
using namespace phalanx::c_api;  // NOLINT(google-build-using-namespace)

static_assert(PHALANX_ENDING_LAST_TEAM == static_cast<int>(Ending::kLastTeam) &&
              PHALANX_ENDING_SCRIPT == static_cast<int>(Ending::kScript));

phalanx_status phalanx_get_match(phalanx_client* client, phalanx_match* match) {
  return WithClient(client, [&](Handle& handle) {
    const OutStruct answer(match, "the match");
    const Settings& settings = handle.pack().settings[0];
    const Tick respawn = handle.feed->respawn_due();
    answer.Write(
        {.ending = static_cast<uint32_t>(handle.feed->result().value_or(MatchResult{}).ending),
         .seconds_left =
             handle.SecondsUntil(Tick{} + int64_t{settings.time_limit} * settings.tick_rate),
         .respawn_seconds = respawn == Tick::Never() ? -1 : handle.SecondsUntil(respawn)});
  });
}

phalanx_status phalanx_get_teams(phalanx_client* client, phalanx_list* teams) {
  return WithClient(client, [&](Handle& handle) {
    const OutList<phalanx_team> answer(teams);
    const Pack& pack = handle.pack();
    std::vector<TeamFigures> figures = handle.feed->result().value_or(MatchResult{}).teams;
    figures.resize(pack.teams.size());
    std::vector<phalanx_team> items;
    items.reserve(figures.size());
    for (const auto& [alive, kills, losses, damage] : figures) {
      const auto [red, green, blue] = ColourOfTeam(pack, items.size());
      items.push_back({{red, green, blue},
                       handle.builder.scene().strength[items.size()],
                       alive,
                       kills,
                       losses,
                       damage});
    }
    answer.Write(items);
  });
}
