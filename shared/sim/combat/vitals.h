#pragma once

#include "math/fixed.h"
#include "state/column.h"

namespace phalanx {

class ColumnList;

struct Vitals {
  Column<Fixed> health;  // Zero once dying.
  Column<Fixed> resource;

  void Declare(ColumnList& columns);
};

// The event of an agent's dying.
struct Death {
  AgentId victim;
  AgentId killer;
};

}  // namespace phalanx
