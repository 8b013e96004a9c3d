#pragma once

#include "state/column.h"

namespace phalanx {

class ColumnList;
class Registry;

struct Targets {
  Column<AgentId> target;

  void Declare(ColumnList& columns);
  static void Register(Registry& registry);
};

}  // namespace phalanx
