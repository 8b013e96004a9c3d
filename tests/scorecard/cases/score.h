#pragma once

#include <functional>

#include "sim/world.h"
#include "tests/scorecard/cases/cases.h"

namespace phalanx::scorecard {

// Called once a second of battle time.
using Watcher = std::function<void(const World&)>;

// What marches came to. All but the last three count agents.
struct Score {
  uint32_t agents = 0;  // Those who had a way to their goal.
  // At the end they stood still, within their party's own size of the goal on foot.
  uint32_t arrived = 0;
  // On the way, they went under a metre in 10 s while fewer than three others were near.
  uint32_t stalled = 0;
  uint32_t in_walls = 0;
  // The largest share that were ever within a radius of another's centre at once.
  double overlapped = 0;
  double time_ratio = 0;  // Until 95% were there, over a lone agent's time on the shortest path.
  double flow = 0;        // Through the case's gap, in agents a metre a second.
};
Score ScoreMarch(const Case& march, const Watcher& watch = {});

struct BattleScore {
  double contact = 0;   // The largest share of the living hand-to-hand troops that were within 3 m
                        // of an enemy at once.
  uint32_t fights = 0;  // The most separate fights at once: groups in contact, 20 m or more apart.
};
BattleScore ScoreBattle(const Pack& pack, uint32_t seconds, const Watcher& watch = {});

struct Outcome {
  std::optional<uint32_t> winner;  // A team.
  uint32_t seconds = 0;
};
// Plays a battle for up to 15 minutes, with the standard commander in one slot or in none.
Outcome PlayToTheEnd(Pack pack, uint64_t seed, std::optional<uint32_t> commanded_slot,
                     const Watcher& watch = {});

}  // namespace phalanx::scorecard
