#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bake/read/decimal.h"
#include "bake/read/source.h"
#include "io/status.h"
#include "state/field.h"

namespace phalanx {

// Reads one value of a field that is a number, a flag or a choice, and checks its range. Gives the
// raw value for Field::Write. The error is a phrase to follow the quoted text.
absl::StatusOr<int64_t> ParseFieldValue(const Field& field, std::string_view text,
                                        DecimalMark mark = DecimalMark::kPoint);

// The elements of a list. A scalar, which is all that a cell can hold, is a list of its words.
std::vector<SourceNode> ElementsOf(const SourceNode& source);

// The same where `count` values are needed, so that "3,4" is two of them and not one number.
std::vector<SourceNode> ElementsOfVector(const SourceNode& source, size_t count);

// A row's members, as a spreadsheet has them. A table that stands for a record within the record is
// opened, so `spawn = { count = 5 }` gives the cell "spawn.count" if that is one of the `columns`.
std::vector<SourceNode> CellsOf(SourceNode row, std::span<const std::string> columns);

}  // namespace phalanx
