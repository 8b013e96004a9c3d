#pragma once

#include "math/fixed.h"
#include "state/column.h"
#include "state/failure.h"

namespace phalanx {

class ColumnList;
class Registry;
class State;

struct Vitals {
  Column<Fixed> health;  // Zero once dying.
  Column<Fixed> resource;

  void Declare(ColumnList& columns);
  Failure Check(const State& state) const;
  static void Register(Registry& registry);
};

// The event of damage, before armour.
struct Blow {
  uint32_t attacker;
  uint32_t victim;
  Fixed damage;
};

// The event of an agent's dying.
struct Death {
  AgentId victim;
  AgentId killer;
};

}  // namespace phalanx
