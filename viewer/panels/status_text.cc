#include "viewer/panels/status_text.h"

#include <fmt/core.h>

#include "viewer/panels/ui_strings.h"

namespace phalanx::viewer {
namespace {

std::string ResultText(const Session& session, std::string_view language) {
  const SessionStatus& status = session.status();
  const MatchResult& result = *status.result;
  const Pack& pack = *session.scene().pack;
  if (!result.winner || *result.winner >= pack.teams.size()) {
    // A result of protocol 1 has no teams' figures, and does not tell a draw from a stop.
    if (result.teams.empty()) return UiString("No winner", language);
    return UiString(result.ending == Ending::kNone ? "The match was stopped" : "Draw", language);
  }
  if (status.team) return UiString(status.team == result.winner ? "Victory" : "Defeat", language);
  return fmt::format(
      "{}: {}", UiString("Victory", language),
      NameIn(session.art(), language, "team", pack.Read(pack.teams[*result.winner].name)));
}

}  // namespace

std::string Headline(Session& session, std::string_view language) {
  const SessionStatus& status = session.status();
  if (status.phase == SessionStatus::Phase::kConnecting)
    return UiString(status.connections_lost > 0 ? "Reconnecting" : "Connecting", language);
  if (status.phase == SessionStatus::Phase::kLoading || session.scene().pack == nullptr)
    return UiString("Loading", language);
  if (status.result) return ResultText(session, language);
  const bool is_in_lobby = status.tick == Tick{} && session.playback() == nullptr;
  return is_in_lobby ? UiString("Waiting for players", language) : "";
}

std::string ArtProgress(const SessionStatus& status, std::string_view language) {
  if (status.phase != SessionStatus::Phase::kPlaying || status.art_packs_missing == 0) return "";
  return fmt::format("{}  {} / {}", UiString("Loading figures", language),
                     status.art_packs - status.art_packs_missing, status.art_packs);
}

std::string TeamStrength::ToString() const {
  if (is_exact) return Thousands(known);
  return known > 0 ? Thousands(known) + "+" : "?";
}

TeamStrength StrengthOf(const Session& session, size_t team) {
  const SessionStatus& status = session.status();
  if (status.result && team < status.result->teams.size())
    return {status.result->teams[team].alive};
  const Scene& scene = session.scene();
  const bool is_fogged = scene.fog.columns > 0 && status.team != team;
  return {scene.strength[team], !is_fogged && !status.is_streamed};
}

}  // namespace phalanx::viewer
