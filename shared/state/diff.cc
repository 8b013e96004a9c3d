#include "state/diff.h"

#include <algorithm>
#include <cstring>

namespace phalanx {
namespace {

std::optional<uint32_t> AgentOf(const ColumnView& column, uint32_t row) {
  if (column.kind == Rows::kAgents) return row;
  if (column.kind != Rows::kPool) return std::nullopt;
  return static_cast<uint32_t>(column.fields[0].Read(column.row(row)));
}

void DiffRow(const ColumnView& left, const ColumnView& right, uint32_t row,
             std::vector<Difference>& found) {
  for (const Field& field : left.fields) {
    for (uint32_t element = 0; element < field.count; ++element) {
      const int64_t a = field.Read(left.row(row), element);
      const int64_t b = field.Read(right.row(row), element);
      if (a == b) continue;
      found.push_back(
          {left.Label(field, element), row, AgentOf(left, row), field.Format(a), field.Format(b)});
    }
  }
}

}  // namespace

std::vector<Difference> Diff(const ColumnList& left, const ColumnList& right, size_t most) {
  std::vector<Difference> found;
  for (size_t index = 0; index < std::min(left.size(), right.size()); ++index) {
    const ColumnView& a = left[index];
    const ColumnView& b = right[index];
    const uint32_t shared = std::min(a.rows(), b.rows());
    for (uint32_t row = 0; row < shared && found.size() < most; ++row) {
      if (std::memcmp(a.row(row), b.row(row), a.stride()) != 0) DiffRow(a, b, row, found);
    }
    if (a.rows() > shared)
      found.push_back({a.name, shared, AgentOf(a, shared), "present", "absent"});
    if (b.rows() > shared)
      found.push_back({a.name, shared, AgentOf(b, shared), "absent", "present"});
  }
  if (found.size() > most) found.resize(most);
  return found;
}

std::vector<FieldValue> Inspect(const ColumnList& columns, uint32_t agent) {
  std::vector<FieldValue> values;
  const auto add_row = [&](const ColumnView& column, uint32_t row) {
    for (const Field& field : column.fields) {
      for (uint32_t element = 0; element < field.count; ++element) {
        values.push_back(
            {column.Label(field, element), field.Format(field.Read(column.row(row), element))});
      }
    }
  };
  for (const ColumnView& column : columns) {
    if (column.kind == Rows::kAgents && agent < column.rows()) add_row(column, agent);
    if (column.kind != Rows::kPool) continue;
    for (uint32_t row = 0; row < column.rows(); ++row) {
      if (AgentOf(column, row) == agent) add_row(column, row);
    }
  }
  return values;
}

}  // namespace phalanx
