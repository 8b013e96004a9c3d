#pragma once

#include "state/column_list.h"
#include "state/snapshot.h"
#include "tests/fuzz/targets/input.h"

// A snapshot or a pack is too large for blind damage to reach much, so an input is a list of edits.
// Most keep a value within its field's range, to get at what relates one field to another.

namespace phalanx::fuzz {

// Applies the edits and saves the columns. A few edits are to the saved bytes.
Bytes EditAndSave(View edits, ColumnList& columns, ColumnFormat format);

// An edit that changes nothing, until a fuzzer changes it.
Bytes IdleEdit(uint8_t column);

}  // namespace phalanx::fuzz
