#include "sim/agents/tree_memory.h"

#include "state/column_list.h"

namespace phalanx {

TreeMemory::TreeMemory(const Setup& setup)
    : boards(setup.pack.boards[0].global + setup.pack.teams.size() * setup.pack.boards[0].team) {
  const Pack& pack = setup.pack;
  uint64_t fitting = 0;
  for (const Army& army : pack.armies) {
    const Ref<Tree> tree = pack.units[army.unit].tree;
    fitting += !tree || pack.trees[tree].memory <= kShortRow ? army.count : 0;
  }
  if (pack.rules() > 1 && fitting * 4 > uint64_t{setup.agents} * 3) row_bytes_ = kShortRow;
}

void TreeMemory::Declare(ColumnList& columns) {
  ColumnView& rows = row_bytes_ == kShortRow ? columns.Add("mind", short_rows_, Rows::kAgents)
                                             : columns.Add("mind", long_rows_, Rows::kAgents);
  rows_ = rows.row(0);
  columns.Add("mind_page", pages, Rows::kPool);
  columns.Add("woken", woken, Rows::kAgents).Range(0, 1);
  columns.Add("blackboards", boards, Rows::kFixed);
}

}  // namespace phalanx
