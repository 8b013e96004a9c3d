#pragma once

#include <cstdint>

#include "sim/content/pack.h"
#include "sim/core/setup.h"

namespace phalanx {

class ColumnList;
class State;

struct AreaStatus {
  Tick taken = Tick::Never();  // When the taker will have it.
  Ref<Team> owner;
  Ref<Team> taker;
  uint32_t present = 0;  // A bit for each team.

  void Describe(auto& f) const {
    f("taken", taken);
    f("owner", owner);
    f("taker", taker);
    f("present", present);
  }
};

struct Areas {
  Column<AreaStatus> status;

  explicit Areas(const Setup& setup);
  void Declare(ColumnList& columns);
};

// Counts who is in each area five times a second, and fires the triggers of areas and captures.
void WatchAreas(State& state);

}  // namespace phalanx
