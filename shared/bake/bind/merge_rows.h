#pragma once

#include <string_view>

#include "state/column_list.h"

namespace phalanx {

// Keeps the first of those rows of a table that are equal in all but name, and points every
// reference at the rows that are kept. Slices and texts are compared by what they hold.
void MergeEqualRows(ColumnList& tables, std::string_view table);

}  // namespace phalanx
