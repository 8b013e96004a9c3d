#include "state/validate.h"

namespace phalanx {
namespace {

// Why a value is wrong; empty if it is not.
std::string CheckValue(const Field& field, int64_t value, uint32_t table_rows) {
  if (field.type == FieldType::kRef) {
    if (value == UINT16_MAX) return field.required ? "is missing" : "";
    return value < table_rows ? "" : "is past the end of " + std::string(field.table);
  }
  if (field.type == FieldType::kSlice || field.type == FieldType::kText) {
    const auto count = static_cast<int64_t>(static_cast<uint64_t>(value) >> 32);
    if ((value & UINT32_MAX) + count > table_rows) {
      return "runs past the end of " + std::string(field.table);
    }
    if (count <= field.max && count >= field.min) return "";
    return "has " + std::to_string(count) + " entries, and must have from " +
           std::to_string(field.min) + " to " + std::to_string(field.max);
  }
  if (value >= field.min && value <= field.max) return "";
  return "is " + field.Format(value) + ", and must be from " + field.Format(field.min) + " to " +
         field.Format(field.max);
}

void CheckField(const ColumnView& column, const Field& field, uint32_t table_rows, size_t most,
                std::vector<Flaw>& flaws) {
  const uint32_t rows = column.rows();
  const uint8_t* bytes = column.bytes().data();
  const bool plain = field.table.empty();
  for (uint32_t row = 0; row < rows; ++row, bytes += column.stride()) {
    for (uint32_t element = 0; element < field.count; ++element) {
      const int64_t value = field.Read(bytes, element);
      if (plain && value >= field.min && value <= field.max) continue;
      std::string cause = CheckValue(field, value, table_rows);
      if (cause.empty()) continue;
      if (flaws.size() >= most) return;
      flaws.push_back({column.name, row, field.name, std::move(cause)});
    }
  }
}

void CheckPool(const ColumnView& pool, uint32_t agents, std::vector<Flaw>& flaws) {
  int64_t last = 0;
  for (uint32_t row = 0; row < pool.rows(); ++row) {
    const int64_t agent = pool.fields[0].Read(pool.row(row));
    if (agent < last || agent >= agents) {
      flaws.push_back(
          {pool.name, row, pool.fields[0].name, "is out of order or past the last agent"});
      return;
    }
    last = agent;
  }
}

}  // namespace

std::string Flaw::ToString() const {
  return column + ", row " + std::to_string(row) + ": " + field + (field.empty() ? "" : " ") +
         cause;
}

std::vector<Flaw> Validate(const ColumnList& columns, const ColumnList* content, size_t most) {
  std::vector<Flaw> flaws;
  for (const ColumnView& column : columns) {
    if (column.kind == Rows::kPool && flaws.size() < most) {
      CheckPool(column, columns.agents(), flaws);
    }
    for (const Field& field : column.fields) {
      if (field.table.empty() && field.min == INT64_MIN && field.max == INT64_MAX) continue;
      const ColumnView* table = columns.Find(field.table);
      if (table == nullptr && content != nullptr) table = content->Find(field.table);
      CheckField(column, field, table != nullptr ? table->rows() : 0, most, flaws);
    }
  }
  return flaws;
}

}  // namespace phalanx
