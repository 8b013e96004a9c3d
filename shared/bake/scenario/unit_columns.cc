#include "bake/scenario/unit_columns.h"

#include <algorithm>

#include "io/spelling.h"

namespace phalanx {

UnitBinder::UnitBinder(const Pack& pack, ColumnList& tables) : units_(*tables.Find(Unit::kTable)) {
  for (const GameTable& table : pack.game_tables) {
    if (table.role() != GameTable::Role::kUnitColumns) continue;
    added_.push_back(tables.Find(table.name()));
    for (const std::string& key : Binder::KeysOf(added_.back()->fields))
      other_columns_.push_back(key);
  }
}

void UnitBinder::Bind(SourceNode unit, uint32_t row, Binder& binder) const {
  for (ColumnView* table : added_) {
    const auto is_added = [&](const SourceNode& cell) {
      return std::ranges::count(Binder::KeysOf(table->fields), FoldName(cell.key), FoldName) > 0;
    };
    SourceNode own{.kind = SourceNode::Kind::kTable, .place = unit.place};
    std::ranges::copy_if(unit.items, std::back_inserter(own.items), is_added);
    std::erase_if(unit.items, is_added);
    table->Resize(units_.rows());
    binder.BindRow(own, *table, row);
  }
  binder.BindRow(unit, units_, row, other_columns_);
}

}  // namespace phalanx
