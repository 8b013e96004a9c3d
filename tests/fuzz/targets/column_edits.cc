#include "tests/fuzz/targets/column_edits.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace phalanx::fuzz {
namespace {

enum class Way : uint8_t {
  kNudge,
  kAny,
  kSmall,
  kPower,  // Of two, or one less, of either sign.
  kLeast,
  kMost,
  kUnchecked,
  kCopyRow,
  kResize,
  kPoke,
  kCount
};

constexpr uint8_t kEveryRow = 240;  // And any number above.

struct Edit {
  uint8_t column = 0;
  uint8_t field = 0;
  uint8_t way = 0;
  uint8_t row = 0;
  int32_t value = 0;
};

int64_t NewValue(const Field& field, int64_t old, Way way, int32_t value) {
  const auto small = static_cast<int8_t>(value);
  const uint64_t power =
      (uint64_t{1} << (value >> 2 & 63) % (8 * SizeOf(field.type))) - (value & 1);
  const bool is_slice = field.type == FieldType::kSlice || field.type == FieldType::kText;
  const auto within = [&](int64_t wanted) {
    return is_slice ? wanted : std::clamp(wanted, field.min, field.max);
  };
  switch (way) {
    case Way::kNudge:
      return within(old + small * (is_slice && (value & 256) != 0 ? int64_t{1} << 32 : 1));
    case Way::kAny:
      return within(value);
    case Way::kSmall:
      return within(value & 15);
    case Way::kPower:
      return within(static_cast<int64_t>((value & 2) != 0 ? 0 - power : power));
    case Way::kLeast:
      return field.min;
    case Way::kMost:
      return field.max;
    default:
      return value;
  }
}

void ApplyEdit(const Edit& edit, Way way, ColumnView& column) {
  const uint32_t rows = column.rows();
  if (way == Way::kResize)
    return column.Resize(std::max(static_cast<int32_t>(rows) + edit.value % 8, 0));
  if (rows == 0) return;
  uint8_t* row = column.row(edit.row % rows);
  if (way == Way::kCopyRow) {
    std::memmove(row, column.row(static_cast<uint32_t>(edit.value) % rows), column.stride());
    return;
  }
  const Field& field = column.fields[edit.field % column.fields.size()];
  const auto element = static_cast<uint32_t>(edit.field / column.fields.size() % field.count);
  const auto change = [&](uint8_t* record) {
    field.Write(record, element, NewValue(field, field.Read(record, element), way, edit.value));
  };
  if (edit.row < kEveryRow) return change(row);
  for (uint32_t index = 0; index < rows; ++index) change(column.row(index));
}

}  // namespace

Bytes EditAndSave(View edits, ColumnList& columns, ColumnFormat format) {
  std::vector<Edit> pokes;
  for (; edits.size() >= sizeof(Edit); edits = edits.subspan(sizeof(Edit))) {
    Edit edit;
    std::memcpy(static_cast<void*>(&edit), edits.data(), sizeof edit);
    const auto way = static_cast<Way>(edit.way % static_cast<int>(Way::kCount));
    if (way == Way::kPoke) {
      pokes.push_back(edit);
    } else {
      ApplyEdit(edit, way, columns[edit.column % columns.size()]);
    }
  }
  Bytes saved = SaveColumns(columns, format);
  for (const Edit& poke : pokes) saved[static_cast<uint32_t>(poke.value) % saved.size()] = poke.row;
  return saved;
}

Bytes IdleEdit() { return Bytes(sizeof(Edit)); }

void ExtremeEdits::Add(uint8_t kind, const ColumnList& columns) {
  for (uint8_t number = 0; const ColumnView& column : columns) {
    Edit edit{.column = number++, .row = kEveryRow};
    if (column.rows() == 0 || times_tried_[column.name]++ >= kTimesForEachColumn) continue;
    for (size_t field = 0; field < column.fields.size(); ++field) {
      edit.field = static_cast<uint8_t>(field);
      for (const Way way : {Way::kLeast, Way::kMost}) {
        edit.way = static_cast<uint8_t>(way);
        inputs.push_back(SoleInput(kind, std::bit_cast<std::array<uint8_t, sizeof edit>>(edit)));
      }
    }
  }
}

}  // namespace phalanx::fuzz
