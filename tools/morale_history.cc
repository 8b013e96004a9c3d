#include "tools/morale_history.h"

#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <utility>

#include "bake/read/as_double.h"
#include "launch/summary.h"
#include "sim/content/pack.h"
#include "sim/world.h"

namespace phalanx {

MoraleHistory::MoraleHistory(const World& world) : world_(world) {
  const Pack& pack = world.pack();
  for (uint32_t team = 0; team < pack.teams.rows(); ++team)
    morale_.push_back({std::string(pack.Read(pack.teams[team].name)), team});
  routing_ = morale_;
  if (pack.rules() >= 2) totals_ = world.Get<SquadTactics>().teams;
}

void MoraleHistory::Sample() {
  struct Sums {
    double alive = 0, morale = 0, routing = 0;
  };
  std::array<Sums, kMaxTeams> sums{};
  for (const Squad& squad : world_.Get<Squads>().squads) {
    if (squad.is_hero) continue;
    Sums& sum = sums[squad.team];
    sum.alive += squad.alive;
    sum.morale += AsDouble(squad.morale) * squad.alive;
    sum.routing += squad.routing ? squad.alive : 0;
  }
  for (size_t team = 0; team < morale_.size(); ++team) {
    const Sums& sum = sums[team];
    morale_[team].values.push_back(sum.alive > 0 ? Rounded(sum.morale / sum.alive, 1) : 0);
    routing_[team].values.push_back(sum.routing);
  }
}

std::vector<std::string> MoraleHistory::Watch() {
  std::vector<std::string> events;
  for (size_t team = 0; team < totals_.size(); ++team) {
    const TeamMorale& now = world_.Get<SquadTactics>().teams[team];
    const TeamMorale before = std::exchange(totals_[team], now);
    const std::string& name = morale_[team].label;
    if (before.routs == 0 && now.routs > 0)
      events.push_back("The first squad of " + name + " routs");
    if (before.rallies == 0 && now.rallies > 0)
      events.push_back("The first squad of " + name + " rallies");
    if (before.broken != now.broken)
      events.push_back("The army of " + name + (now.broken ? " breaks" : " recovers"));
  }
  return events;
}

std::string MoraleHistory::Html(double start_seconds, double end_seconds) const {
  std::string html = "<h2>Morale</h2>\n" + LineChart(morale_, start_seconds, end_seconds) +
                     "<h2>Agents routing</h2>\n" + LineChart(routing_, start_seconds, end_seconds);
  if (totals_.empty()) return html;
  html +=
      "<table><tr><th>Team</th><th>Routs</th><th>Rallies</th><th>Fled the field</th>"
      "<th>Broke at</th></tr>\n";
  for (size_t team = 0; team < totals_.size(); ++team) {
    const TeamMorale& total = totals_[team];
    const double broke =
        static_cast<double>(total.broke_at.count) / world_.pack().rate().per_second;
    html += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td><td>{}</td><td>{}</td></tr>\n",
                        EscapeHtml(morale_[team].label), total.routs, total.rallies, total.fled,
                        total.broken ? FormatClock(broke) : "");
  }
  return html + "</table>\n";
}

Json MoraleHistory::ToJson() const {
  Json teams = Json::object();
  for (size_t team = 0; team < morale_.size(); ++team) {
    const std::vector<double>& routing = routing_[team].values;
    Json& json = teams[morale_[team].label];
    json = {{"morale", morale_[team].values},
            {"routing", std::vector<uint32_t>(routing.begin(), routing.end())}};
    if (totals_.empty()) continue;
    const TeamMorale& total = totals_[team];
    json.update({{"routs", total.routs},
                 {"rallies", total.rallies},
                 {"fled", total.fled},
                 {"broke_at", total.broken ? Json(total.broke_at.count) : Json()}});
  }
  return teams;
}

}  // namespace phalanx
