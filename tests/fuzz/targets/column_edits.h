#pragma once

#include <map>
#include <string>
#include <vector>

#include "state/column_list.h"
#include "state/snapshot.h"
#include "tests/fuzz/targets/input.h"

// A snapshot or a pack is too large for blind damage to reach much, so an input is a list of edits.
// Most keep a value within its field's range, to get at what relates one field to another.

namespace phalanx::fuzz {

// Applies the edits and saves the columns. A few edits are to the saved bytes.
Bytes EditAndSave(View edits, ColumnList& columns, ColumnFormat format);

// An edit that changes nothing, until a fuzzer changes it.
Bytes IdleEdit();

// Inputs that each put one field at one end of its range, in every row. Chance would take long to
// try them all.
class ExtremeEdits {
 public:
  // Adds those of the columns that have rows and are not yet well tried, each after `kind`.
  void Add(uint8_t kind, const ColumnList& columns);

  std::vector<Bytes> inputs;

 private:
  static constexpr int kTimesForEachColumn = 3;

  std::map<std::string, int> times_tried_;
};

}  // namespace phalanx::fuzz
