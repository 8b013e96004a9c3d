#include "bake/scenario/shown_units.h"

#include <set>

#include "bake/scenario/row_search.h"
#include "sim/script/table_reader.h"

namespace phalanx {
namespace {

void ReachValue(ScriptValue value, RowSearch& search) {
  if (IsRow(value.type)) search.Reach(TableOfType(value.type), value.bits);
}

// A script has a row as a constant, or from `cell`, whose table and column are constant texts.
void ReachScriptRows(const Pack& pack, RowSearch& search) {
  std::set<std::string_view> texts;
  for (const Instruction& instruction : pack.script.code) {
    if (instruction.opcode != Opcode::kPush) continue;
    const ScriptValue value{instruction.operand, instruction.type};
    ReachValue(value, search);
    if (value.has_text())
      texts.insert(pack.script.Read(
          {static_cast<uint32_t>(value.high()), static_cast<uint32_t>(value.low())}));
  }
  for (const ScriptVariable& variable : pack.script.variables)
    ReachValue({variable.initial, variable.type}, search);
  const TableReader reader(pack);
  for (const ReadableTable& table : reader.tables()) {
    for (const ReadableColumn& column : table.columns) {
      if (!texts.contains(table.name) || !texts.contains(column.name) || column.is_list()) continue;
      for (uint32_t row = 0; row < table.rows; ++row)
        ReachValue(reader.ReadCell(table, column, row).value, search);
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
  search.FollowReferences({"crew", "upgrade.units"});  // These name units without raising any.
  for (uint32_t row = 0; row < pack.units.rows(); ++row)
    shown[row] = search.HasReached(Unit::kTable, row);
  return shown;
}

}  // namespace phalanx
