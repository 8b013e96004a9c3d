// A reachability search over the references between the pack's tables, as in a garbage collector.

#include "bake/scenario/shown_units.h"

#include <set>

#include "sim/script/table_reader.h"

namespace phalanx {
namespace {

class RowSearch {
 public:
  explicit RowSearch(const Pack& pack) : tables_(TablesOf(pack)) {}

  void Reach(std::string_view name, int64_t row) {
    const ColumnView* table = tables_.Find(name);
    if (table == nullptr || row < 0 || row >= table->rows()) return;
    if (reached_.emplace(table->name, row).second) unread_.emplace_back(table, row);
  }

  void ReachValue(ScriptValue value) {
    if (IsRow(value.type)) Reach(TableOfType(value.type), value.bits);
  }

  void ReachAll(std::string_view name) {
    for (uint32_t row = 0; row < tables_.Find(name)->rows(); ++row) Reach(name, row);
  }

  void FollowReferences() {
    while (!unread_.empty()) {
      const auto [table, row] = unread_.back();
      unread_.pop_back();
      for (const Field& field : table->fields) {
        // These two name units without raising any.
        if (field.name == "crew" || field.name == "upgrade.units") continue;
        for (uint32_t i = 0; i < field.count; ++i) Follow(field, field.Read(table->row(row), i));
      }
    }
  }

  bool HasReached(std::string_view table, uint32_t row) const {
    return reached_.contains({table, row});
  }

 private:
  void Follow(const Field& field, int64_t value) {
    if (field.type == FieldType::kRef) Reach(field.table, value);
    for (int64_t i = 0; field.type == FieldType::kSlice && i < value >> 32; ++i)
      Reach(field.table, (value & UINT32_MAX) + i);
  }

  const ColumnList tables_;
  std::set<std::pair<std::string_view, int64_t>> reached_;
  std::vector<std::pair<const ColumnView*, uint32_t>> unread_;
};

// A script has a row as a constant, or from `cell`, whose table and column are constant texts.
void ReachScriptRows(const Pack& pack, RowSearch& search) {
  std::set<std::string_view> texts;
  for (const Instruction& instruction : pack.script.code) {
    if (instruction.opcode != Opcode::kPush) continue;
    const ScriptValue value{instruction.operand, instruction.type};
    search.ReachValue(value);
    if (value.has_text())
      texts.insert(pack.script.Read(
          {static_cast<uint32_t>(value.high()), static_cast<uint32_t>(value.low())}));
  }
  for (const ScriptVariable& variable : pack.script.variables)
    search.ReachValue({variable.initial, variable.type});
  const TableReader reader(pack);
  for (const ReadableTable& table : reader.tables()) {
    for (const ReadableColumn& column : table.columns) {
      if (!texts.contains(table.name) || !texts.contains(column.name) || column.is_list()) continue;
      for (uint32_t row = 0; row < table.rows; ++row)
        search.ReachValue(reader.ReadCell(table, column, row).value);
    }
  }
}

}  // namespace

std::vector<bool> FindShownUnits(const Pack& pack) {
  std::vector<bool> shown(pack.units.size(), true);
  if (!pack.extensions.empty() || !pack.script.lua.empty()) return shown;
  RowSearch search(pack);
  for (const std::string_view table :
       {Army::kTable, Slot::kTable, Site::kTable, PlayerAction::kTable, Timeline::kTable})
    search.ReachAll(table);
  ReachScriptRows(pack, search);
  search.FollowReferences();
  for (uint32_t row = 0; row < pack.units.rows(); ++row)
    shown[row] = search.HasReached(Unit::kTable, row);
  return shown;
}

}  // namespace phalanx
