#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "state/column_list.h"

namespace phalanx {

struct Difference {
  std::string field;  // With its column, as in "position[0]".
  uint32_t row = 0;
  std::optional<uint32_t> agent;  // The agent's row, if the column is about agents.
  std::string left;               // "absent" if that side has no such row.
  std::string right;
};

// The first `most` values that differ between two lists of the same columns.
std::vector<Difference> Diff(const ColumnList& left, const ColumnList& right, size_t most);

struct FieldValue {
  std::string field;
  std::string value;
};

// Every value that the columns and pools hold for one agent's row.
std::vector<FieldValue> Inspect(const ColumnList& columns, uint32_t agent);

}  // namespace phalanx
