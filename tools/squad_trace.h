#pragma once

#include <cstdint>
#include <string>

#include "sim/core/state.h"

namespace phalanx {

// Follows one squad from tick to tick, for `trace --squad`.
class SquadTrace {
 public:
  explicit SquadTrace(uint32_t squad) : number_(squad) {}

  // The lines for this tick: the squad's order, queue, stance, goal and route where they have
  // changed, and once a second its morale and progress. A squad that does not exist yet has none.
  std::string Describe(const State& state);

  bool has_begun() const { return begun_; }
  // Whether the squad has died or has merged into another.
  bool has_ended() const { return ended_; }

 private:
  uint32_t number_;
  bool begun_ = false;
  bool ended_ = false;
  bool routing_ = false;
  // What was last printed of each.
  std::string order_;
  std::string queue_ = "empty";
  std::string stance_;
  std::string morale_;
  std::string goal_;
  std::string route_;
};

}  // namespace phalanx
