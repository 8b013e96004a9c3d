#include "sim/agents/tree_memory.h"

#include "state/column_list.h"

namespace phalanx {

TreeMemory::TreeMemory(const Setup& setup)
    : boards(setup.pack.boards[0].global + setup.pack.teams.size() * setup.pack.boards[0].team) {}

void TreeMemory::Declare(ColumnList& columns) {
  columns.Add("mind", memory, Rows::kAgents);
  columns.Add("mind_page", pages, Rows::kPool);
  columns.Add("woken", woken, Rows::kAgents).Range(0, 1);
  columns.Add("blackboards", boards, Rows::kFixed);
}

}  // namespace phalanx
