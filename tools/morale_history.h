#pragma once

#include <string>
#include <vector>

#include "program/json.h"
#include "sim/agents/squad_tactics.h"
#include "tools/charts.h"

namespace phalanx {

class World;

// Follows each team's morale through a battle, for the replay report. Rules 1 keeps no count of
// routs, so there it has only the samples.
class MoraleHistory {
 public:
  // The world must outlive it.
  explicit MoraleHistory(const World& world);

  // Adds a point to each team's lines.
  void Sample();
  // Call it after each tick. It gives that tick's events for the timeline: a team's first rout and
  // first rally, and each break.
  std::vector<std::string> Watch();

  // The charts and the table of totals. The samples span these two times.
  std::string Html(double start_seconds, double end_seconds) const;
  // An object with a member for each team.
  Json ToJson() const;

 private:
  const World& world_;
  std::vector<Line> morale_;        // The mean over a team's living agents, heroes apart.
  std::vector<Line> routing_;       // How many of those are routing.
  std::vector<TeamMorale> totals_;  // As of the last tick. Empty under rules 1.
};

}  // namespace phalanx
