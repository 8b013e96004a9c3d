#include "sim/script/table_reader.h"

#include <algorithm>
#include <bit>

#include "math/random.h"
#include "sim/core/folded_name.h"

namespace phalanx {
namespace {

static_assert(PlainCell::kLongestText == kLongestScriptText);

bool IsPointField(const Field& field) {
  return field.type == FieldType::kFixed && field.count == 2;
}

// A text that is too long for a script is cut between two characters.
OwnedValue TextCell(std::string_view words) {
  size_t size = std::min(words.size(), kLongestScriptText);
  while (size > 0 && size < words.size() && static_cast<uint8_t>(words[size]) >> 6 == 2) --size;
  return {{.type = ScriptType::kText}, std::string(words.substr(0, size))};
}

ScriptValue NumberCell(const Field& field, int64_t raw) {
  if (field.type == FieldType::kFixed) return ScriptValue::Of(Fixed::FromRaw(raw));
  if (field.type == FieldType::kAngle) return ScriptValue::Of(Angle::FromRaw(raw).Degrees());
  constexpr int64_t kLargest = kLargestScriptNumber / kScriptOne;
  if (field.type == FieldType::kU64 && raw < 0) raw = kLargest;
  return ScriptValue::Whole(std::clamp(raw, -kLargest, kLargest));
}

void AddColumnsOf(const ColumnView& view, ReadableTable& table) {
  for (const Field& field : view.fields) {
    if (!field.internal && field.name != "name")
      table.columns.push_back({field.name, ScriptTypeOf(field), &view, &field});
  }
}

}  // namespace

ScriptType ScriptTypeOf(const Field& field) {
  switch (field.type) {
    case FieldType::kBool:
      return ScriptType::kBool;
    case FieldType::kAgent:
      return ScriptType::kAgent;
    case FieldType::kEnum:
    case FieldType::kText:
      return ScriptType::kText;
    case FieldType::kSlice:
      return ScriptType::kNothing;
    case FieldType::kRef: {
      const std::span<const ScriptType> row_types = kRowTypes;
      const auto type = std::ranges::find(row_types, field.table, TableOfType);
      return type != row_types.end() ? *type : ScriptType::kText;
    }
    default:
      return IsPointField(field) ? ScriptType::kPoint : ScriptType::kNumber;
  }
}

bool IsListField(const Field& field) {
  return field.type == FieldType::kSlice || (field.count > 1 && !IsPointField(field));
}

const ReadableColumn* ReadableTable::FindColumn(std::string_view column) const {
  // The compiler writes a column's name as the table spells it, so a script never pays for folding.
  const auto exact = std::ranges::find(columns, column, &ReadableColumn::name);
  if (exact != columns.end()) return &*exact;
  const std::string folded = FoldedName(column);
  for (const ReadableColumn& one : columns) {
    if (FoldedName(one.name) == folded) return &one;
  }
  return nullptr;
}

std::optional<uint32_t> ReadableTable::FindRow(std::string_view id) const {
  const std::string folded = FoldedName(id);
  const uint64_t crc = Crc32(folded);
  for (auto key = std::ranges::lower_bound(index, crc << 32);
       key != index.end() && *key >> 32 == crc; ++key) {
    const auto row = static_cast<uint32_t>(*key);
    if (folded_ids[row] == folded) return row;
  }
  return std::nullopt;
}

TableReader::TableReader(const Setup& setup) : pack_(setup.pack) {
  if (!pack_.script.file.empty()) ListTables();
}

void TableReader::ListTables() {
  views_ = TablesOf(pack_);
  for (const ColumnView& view : views_) {
    const auto own = std::ranges::find(pack_.game_tables, view.name, &GameTable::name);
    // The built-in tables of the scenario's file are its lists, such as its slots and its areas.
    const bool is_content = own != pack_.game_tables.end() ? own->role() == GameTable::Role::kTable
                                                           : view.pack_file != kPackFiles[0];
    if (is_content && view.Find("name") != nullptr) ListDescribed(view);
  }
  for (const PlainTable& plain : pack_.plain.all) ListPlain(plain);
  for (ReadableTable& table : tables_) {
    for (uint32_t row = 0; row < table.rows; ++row) {
      table.folded_ids.push_back(FoldedName(ReadCell(table, table.columns[0], row).text));
      table.index.push_back(uint64_t{Crc32(table.folded_ids.back())} << 32 | row);
    }
    std::sort(table.index.begin(), table.index.end());
  }
}

void TableReader::ListDescribed(const ColumnView& view) {
  ReadableTable& table = tables_.emplace_back(ReadableTable{view.name, view.rows()});
  table.columns.push_back({"id", ScriptType::kText, &view, view.Find("name")});
  AddColumnsOf(view, table);
  for (const GameTable& own : pack_.game_tables) {
    if (view.name == Unit::kTable && own.role() == GameTable::Role::kUnitColumns)
      AddColumnsOf(*views_.Find(own.name()), table);
  }
}

void TableReader::ListPlain(const PlainTable& plain) {
  ReadableTable& table = tables_.emplace_back(ReadableTable{
      .name = std::string(pack_.Read(plain.label)), .rows = plain.rows(), .plain = &plain});
  for (uint32_t place = 0; const PlainColumn& column : pack_.plain.columns[plain.columns]) {
    table.columns.push_back(
        {.name = std::string(pack_.Read(column.label)), .type = column.type, .place = place++});
  }
}

const ReadableTable* TableReader::Find(std::string_view table) const {
  const auto exact = std::ranges::find(tables_, table, &ReadableTable::name);
  if (exact != tables_.end()) return &*exact;
  const std::string folded = FoldedName(table);
  for (const ReadableTable& one : tables_) {
    if (FoldedName(one.name) == folded) return &one;
  }
  return nullptr;
}

OwnedValue TableReader::ReadCell(const ReadableTable& table, const ReadableColumn& column,
                                 uint32_t row) const {
  if (table.plain == nullptr) return ReadField(*column.field, column.view->row(row));
  const PlainCell& cell =
      pack_.plain.cells[table.plain->cells][row * table.plain->columns.count + column.place];
  if (column.type == ScriptType::kText) return TextCell(pack_.Read(cell.text));
  return {{cell.bits, column.type}};
}

OwnedValue TableReader::ReadField(const Field& field, const uint8_t* record,
                                  uint32_t element) const {
  const int64_t raw = field.Read(record, element);
  const ScriptType type = ScriptTypeOf(field);
  if (IsRow(type)) return {{raw < RowsOf(pack_, type) ? raw : ScriptValue::kNone, type}};
  switch (field.type) {
    case FieldType::kBool:
      return {ScriptValue::Of(raw != 0)};
    case FieldType::kAgent:
      return {ScriptValue::Of(AgentId{static_cast<uint32_t>(raw)})};
    case FieldType::kEnum:
      return TextCell(field.Format(raw));
    case FieldType::kText:
      return TextCell(pack_.Read(std::bit_cast<Text>(raw)));
    case FieldType::kRef:
      return TextCell(IdOfRow(field.table, raw));
    default:
      if (type != ScriptType::kPoint) return {NumberCell(field, raw)};
      return {ScriptValue::Pair(type, NumberCell(field, raw).bits,
                                NumberCell(field, field.Read(record, 1)).bits)};
  }
}

std::string_view TableReader::IdOfRow(std::string_view table, int64_t row) const {
  const ColumnView* view = views_.Find(table);
  const Field* name = view != nullptr && row < view->rows() ? view->Find("name") : nullptr;
  if (name == nullptr) return {};
  return pack_.Read(std::bit_cast<Text>(name->Read(view->row(static_cast<uint32_t>(row)))));
}

}  // namespace phalanx
