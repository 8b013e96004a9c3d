#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/angle.h"
#include "math/tick.h"

namespace phalanx {

class State;
struct SeenAgent;

// A body, as it lay when it was last seen.
struct Corpse {
  Tick died;
  uint32_t id = 0;  // As this client's commands named the agent.
  Vec2 position;
  Angle yaw;
  uint16_t unit = 0;
  uint16_t witnesses = 0;  // A bit for each team that saw it fall.
  uint8_t team = 0;
  uint8_t death_slot = 0;  // Of its animation set. The clip's last frame is its pose.
};

// Remembers the dead after the simulation has freed their rows, so that a client can go on drawing
// them. Only an agent that is seen playing a death leaves a body, and so never one that leaves the
// field or goes into the fog. Bodies carry their ticks, so a replay may move either way in time.
class CorpseField {
 public:
  // Each notes the agents that are dying now. To note one again only moves its body.
  void Note(const State& state);
  void Note(std::span<const SeenAgent> agents);

  // The newest `budget` bodies that had fallen by a tick, in a team's sight if one is given. The
  // result lasts until the next call of any function.
  std::span<const Corpse* const> LyingAt(Tick tick, std::optional<uint8_t> team, size_t budget);

  static constexpr size_t kUsualBudget = 4000;
  // The most that it remembers, and so the largest useful budget. Past that the oldest go.
  static constexpr size_t kCapacity = 200'000;

 private:
  void Add(const Corpse& corpse);

  std::vector<Corpse> corpses_;  // By tick of death, and then by id.
  std::vector<const Corpse*> lying_;
};

}  // namespace phalanx
