#include "launch/summary.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "program/statistics.h"
#include "sim/content/pack.h"
#include "sim/core/match_state.h"

namespace phalanx {

std::string FormatHash(uint64_t hash) { return fmt::format("{:016x}", hash); }

std::string FormatClock(double seconds) {
  const auto whole = static_cast<int64_t>(seconds);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::optional<std::string> WinnerOf(const World& world) {
  const Ref<Team> winner = world.Get<Match>().status[0].winner;
  if (!winner) return std::nullopt;
  return std::string(world.pack().Read(world.pack().teams[winner].name));
}

Json SummaryJson(const World& world) {
  const Pack& pack = world.pack();
  const Match& match = world.Get<Match>();
  const MatchStatus& status = match.status[0];
  Json alive = Json::object();
  for (uint32_t team = 0; team < pack.teams.rows(); ++team) {
    alive[pack.Read(pack.teams[team].name)] = match.alive[team];
  }
  return {{"ticks", world.tick().count},
          {"hash", FormatHash(world.hash())},
          {"winner", WinnerOf(world)},
          {"ending", world.ended() ? Json(NameOf(status.ending)) : Json()},
          {"seed", status.seed},
          {"agents", pack.AgentsAtStart()},
          {"alive", std::move(alive)},
          {"agent_ticks", status.agent_ticks},
          {"rules", pack.rules()}};
}

std::string SummaryText(const World& world) {
  const Pack& pack = world.pack();
  const Match& match = world.Get<Match>();
  const std::optional<std::string> winner = WinnerOf(world);
  std::string alive;
  for (uint32_t team = 0; team < pack.teams.rows(); ++team) {
    alive += fmt::format("{}{} {}", team > 0 ? ", " : "", pack.Read(pack.teams[team].name),
                         match.alive[team]);
  }
  return fmt::format(
      "{}: {} after {} ticks ({:.1f} s)\n  alive  {}, of {} agents\n  seed   {}\n  hash   {}\n",
      pack.Read(pack.settings[0].name),
      winner          ? *winner + " wins"
      : world.ended() ? "a draw"
                      : "undecided",
      world.tick().count, static_cast<double>(world.tick().count) / pack.rate().per_second, alive,
      pack.AgentsAtStart(), match.status[0].seed, FormatHash(world.hash()));
}

Json TickTimesJson(const std::vector<double>& milliseconds) {
  return {{"p50", Rounded(Percentile(milliseconds, 0.5), 3)},
          {"p99", Rounded(Percentile(milliseconds, 0.99), 3)},
          {"max", Rounded(Percentile(milliseconds, 1), 3)}};
}

}  // namespace phalanx
