#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "state/column_list.h"

namespace phalanx {

// A validation error: a value that must not reach the simulation. The baker turns its column and
// row into a file and a line.
struct Flaw {
  std::string column;
  uint32_t row = 0;
  std::string field;  // Empty for the row as a whole.
  std::string cause;

  std::string ToString() const;
};

// Checks every value against its field's range, every reference against its table and the order of
// every pool. Tables are looked up in `columns`, then in `content`. Stops after `most` flaws.
std::vector<Flaw> Validate(const ColumnList& columns, const ColumnList* content, size_t most);

}  // namespace phalanx
