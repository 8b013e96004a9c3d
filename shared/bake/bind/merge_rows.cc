#include "bake/bind/merge_rows.h"

#include <cstring>
#include <map>
#include <vector>

namespace phalanx {
namespace {

void AppendValues(const ColumnList& tables, const ColumnView& table, uint32_t row,
                  const Field* skipped, std::vector<int64_t>& values) {
  for (const Field& field : table.fields) {
    for (uint32_t i = 0; i < field.count && &field != skipped; ++i) {
      const int64_t value = field.Read(table.row(row), i);
      if (field.type != FieldType::kSlice && field.type != FieldType::kText) {
        values.push_back(value);
        continue;
      }
      const auto first = static_cast<uint32_t>(value);
      values.push_back(value >> 32);
      for (uint32_t inner = 0; inner < value >> 32; ++inner) {
        AppendValues(tables, *tables.Find(field.table), first + inner, nullptr, values);
      }
    }
  }
}

}  // namespace

void MergeEqualRows(ColumnList& tables, std::string_view table) {
  ColumnView& merged = *tables.Find(table);
  std::map<std::vector<int64_t>, uint32_t> kept;
  std::vector<uint32_t> new_row;
  for (uint32_t row = 0; row < merged.rows(); ++row) {
    std::vector<int64_t> values;
    AppendValues(tables, merged, row, merged.Find("name"), values);
    const auto [entry, is_new] = kept.emplace(std::move(values), kept.size());
    if (is_new) std::memmove(merged.row(entry->second), merged.row(row), merged.stride());
    new_row.push_back(entry->second);
  }
  merged.Resize(static_cast<uint32_t>(kept.size()));

  for (ColumnView& referrer : tables) {
    for (const Field& field : referrer.fields) {
      if (field.type != FieldType::kRef || field.table != table) continue;
      for (uint32_t row = 0; row < referrer.rows(); ++row) {
        for (uint32_t i = 0; i < field.count; ++i) {
          const int64_t old_row = field.Read(referrer.row(row), i);
          if (old_row < std::ssize(new_row)) field.Write(referrer.row(row), i, new_row[old_row]);
        }
      }
    }
  }
}

}  // namespace phalanx
