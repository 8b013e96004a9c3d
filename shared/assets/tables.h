#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "state/snapshot.h"

// Every asset is stored as a few column tables, in the format of the simulation's pack, so that all
// share one validating reader.

namespace phalanx {

// The table "text" of an asset.
struct TextPool {
  Column<uint8_t> text;

  std::string_view Read(Text span) const {
    return {reinterpret_cast<const char*>(text.data()) + span.first, span.count};
  }
  Text AddText(std::string_view words);
};

// Loads untrusted bytes, and checks each value against its field's range.
[[nodiscard]] Failure LoadTables(std::span<const uint8_t> bytes, ColumnFormat format,
                                 ColumnList tables);

}  // namespace phalanx
