#include "bake/scenario/plain_cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "bake/bind/field_value.h"
#include "io/spelling.h"
#include "sim/script/value.h"

namespace phalanx {
namespace {

constexpr size_t kMostPlainRows = 65535;

// Each error is a phrase to follow the cell's text.
absl::StatusOr<int64_t> ParsePlainNumber(const SourceNode& cell, int64_t largest) {
  PHALANX_ASSIGN_OR_RETURN(const Decimal decimal, Decimal::Parse(cell.text, cell.mark));
  const std::optional<int64_t> number = decimal.Scaled(kScriptOne);
  if (!number || *number > largest || *number < -largest)
    return BadInput(fmt::format("must be from -{0} to the limit of {0}", largest / kScriptOne));
  if (*number == 0 && !decimal.IsZero()) return BadInput("is less than 0.0001, the smallest step");
  return *number;
}

// A point is written as a vector is, or as in a script: (10, 20).
absl::StatusOr<int64_t> ParsePlainPoint(SourceNode cell) {
  std::erase_if(cell.text, [](char c) { return c == '(' || c == ')'; });
  const std::vector<SourceNode> parts = ElementsOfVector(cell, 2);
  if (parts.size() != 2) return BadInput("is not a point, which is two numbers such as 10 20");
  PHALANX_ASSIGN_OR_RETURN(const int64_t x, ParsePlainNumber(parts[0], 32'000 * kScriptOne));
  PHALANX_ASSIGN_OR_RETURN(const int64_t y, ParsePlainNumber(parts[1], 32'000 * kScriptOne));
  return ScriptValue::Pair(ScriptType::kPoint, x, y).bits;
}

absl::StatusOr<int64_t> ParsePlainBits(const SourceNode& cell, ScriptType type,
                                       const Binder& binder) {
  if (type == ScriptType::kPoint) return ParsePlainPoint(cell);
  if (type == ScriptType::kNumber) return ParsePlainNumber(cell, kLargestScriptNumber);
  if (type == ScriptType::kBool) return ParseFieldValue({.type = FieldType::kBool}, cell.text);
  if (type == ScriptType::kText) {
    if (cell.text.size() <= PlainCell::kLongestText) return 0;
    return BadInput(fmt::format("passes the limit of {} bytes", PlainCell::kLongestText));
  }
  const std::string_view table = TableOfType(type);
  if (const std::optional<uint32_t> row = binder.Find(table, cell.text)) return *row;
  if (cell.text.empty() || FoldName(cell.text) == "none") return ScriptValue::kNone;
  return BadInput(
      fmt::format("is not one of the {}{}", table, Suggest(cell.text, binder.NamesIn(table))));
}

PlainCell BindPlainCell(const SourceNode* cell, const PlainSchema::Column& column,
                        const Binder& binder, Pack& pack, Diagnostics& diagnostics) {
  if (cell == nullptr) return {IsRow(column.type) ? ScriptValue::kNone : 0};
  if (cell->kind != SourceNode::Kind::kScalar && column.type != ScriptType::kPoint) {
    diagnostics.Error(cell->place, column.name + " takes one value, not a list or a table");
    return {};
  }
  const absl::StatusOr<int64_t> bits = ParsePlainBits(*cell, column.type, binder);
  if (!bits.ok()) {
    const std::string written =
        cell->kind == SourceNode::Kind::kScalar ? Quote(cell->text) + " " : "";
    diagnostics.Error(cell->place,
                      fmt::format("{} {}{}", column.name, written, Message(bits.status())));
    return {};
  }
  return {*bits, column.type == ScriptType::kText ? pack.AddText(cell->text) : Text{}};
}

}  // namespace

void BindPlainTable(const PlainSchema& schema, std::span<const SourceNode> rows,
                    const Binder& binder, Pack& pack, Diagnostics& diagnostics) {
  if (rows.size() > kMostPlainRows) {
    return diagnostics.Error(rows[kMostPlainRows].place,
                             fmt::format("the table passes the limit of {} rows", kMostPlainRows));
  }
  std::vector<PlainColumn> columns = {{pack.AddText("id"), ScriptType::kText}};
  for (const PlainSchema::Column& column : schema.columns)
    columns.push_back({pack.AddText(column.name), column.type});

  const std::vector<std::string> known = schema.ColumnNames();
  std::vector<PlainCell> cells;
  for (const SourceNode& row : rows) {
    if (diagnostics.full()) return;
    for (const SourceNode& cell : row.items) {
      if (std::ranges::count(known, FoldName(cell.key), FoldName) > 0) continue;
      diagnostics.Error(cell.place, fmt::format("there is no key {}{}", Quote(cell.key),
                                                Suggest(cell.key, known)));
    }
    const SourceNode id = SourceNode::Scalar("id", row.key, row.place);
    cells.push_back(BindPlainCell(&id, {"id", ScriptType::kText}, binder, pack, diagnostics));
    for (const PlainSchema::Column& column : schema.columns)
      cells.push_back(BindPlainCell(row.Find(column.name), column, binder, pack, diagnostics));
  }
  pack.plain.all.push_back({pack.AddText(schema.name), pack.plain.columns.AppendAll(columns),
                            pack.plain.cells.AppendAll(cells)});
}

}  // namespace phalanx
