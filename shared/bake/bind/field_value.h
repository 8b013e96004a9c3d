#pragma once

#include <cstdint>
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

}  // namespace phalanx
