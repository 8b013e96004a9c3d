#pragma once

#include <string>
#include <vector>

#include "sim/agents/squad_tactics.h"
#include "sim/core/match_state.h"
#include "tests/sim/battle.h"
#include "tests/sim/crowd/parade_ground.h"

namespace phalanx {

// An army's keys.
inline const std::string kHold = "order = 'hold'\n";
inline const std::string kStop = "order = 'stop'\n";
inline const std::string kWest = "facing = 180\n";
inline std::string Columns(int count) { return "columns = " + std::to_string(count) + "\n"; }
inline std::string Facing(int degrees) { return "facing = " + std::to_string(degrees) + "\n"; }

// The top of a scenario on open ground, with more settings.
inline std::string Plain(const std::string& settings = "") {
  return settings + "\nmap.size = [300, 200]\n";
}

constexpr uint32_t kRed = 0;
constexpr uint32_t kBlue = 1;

inline uint32_t AliveOf(const Battle& battle, uint32_t team) {
  return battle.Get<Match>().alive[team];
}
inline uint32_t WinnerOf(const Battle& battle) {
  return battle.Get<Match>().status[0].winner.index;
}
inline const Squad& SquadOf(const Battle& battle, uint32_t squad) {
  return battle.Get<Squads>().squads[squad];
}
inline const SquadCondition& ConditionOf(const Battle& battle, uint32_t squad) {
  return battle.Get<SquadTactics>().squads[squad];
}

// The damage that a team has done.
double DamageBy(const Battle& battle, uint32_t team);

// The same after so many seconds of a new battle.
double DamageIn(const Pack& pack, double seconds, uint32_t team = kRed);

struct Results {
  int red_wins = 0;
  int blue_wins = 0;
  double red_losses = 0;  // The mean.
};
// Plays seeds 1 to `seeds` to their ends.
Results PlaySeeds(const Pack& pack, uint32_t seeds);

// Where a team's living agents stand, by row.
std::vector<Vec2> PositionsOf(const Battle& battle, uint32_t team);

}  // namespace phalanx
