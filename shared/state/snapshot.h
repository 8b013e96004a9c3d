#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "state/column_list.h"
#include "state/failure.h"

namespace phalanx {

struct ColumnFormat {
  const char* identifier;  // Four letters.
  const char* noun;        // For messages.
  uint32_t version;
};

constexpr ColumnFormat kSnapshotFormat{"PHXS", "snapshot", 1};
constexpr ColumnFormat kPackFormat{"PHXP", "pack", 1};

// Writes the columns as proto/columns.fbs describes. Equal values give equal bytes.
std::vector<uint8_t> SaveColumns(const ColumnList& columns, ColumnFormat format);

// The same bytes, written into `buffer`, which grows if it must. Fresh memory costs more than the
// copy does, so a caller that saves often should keep the buffer. The result points into it.
std::span<const uint8_t> SaveColumns(const ColumnList& columns, ColumnFormat format,
                                     std::vector<uint8_t>& buffer);

// Reads columns and fields by name. Those that the bytes lack keep the values that they have; those
// that the list lacks are a failure. The values are not checked: see Validate.
[[nodiscard]] Failure LoadColumns(std::span<const uint8_t> bytes, ColumnFormat format,
                                  ColumnList& columns);

}  // namespace phalanx
