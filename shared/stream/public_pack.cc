#include "stream/public_pack.h"

#include <algorithm>

#include "state/column_list.h"

namespace phalanx {
namespace {

// Blanks the words that no row names any more. The others stay where they are, so the tables are
// the same bytes for both kinds of client.
void BlankUnusedText(Pack& pack) {
  auto kept = pack.text;
  std::ranges::fill(kept, ' ');
  for (const ColumnView& table : TablesOf(pack)) {
    for (const Field& field : table.fields) {
      if (field.type != FieldType::kText) continue;
      for (uint32_t cell = 0; cell < table.rows() * field.count; ++cell) {
        const int64_t span = field.Read(table.row(cell / field.count), cell % field.count);
        const auto first = static_cast<ptrdiff_t>(span & UINT32_MAX);
        std::copy_n(pack.text.begin() + first, span >> 32, kept.begin() + first);
      }
    }
  }
  pack.text = std::move(kept);
}

void ResetSecretFields(ColumnView& table) {
  const uint32_t rows = table.rows();
  table.Resize(rows + 1);  // The extra row holds the defaults.
  for (const Field& field : table.fields) {
    for (uint32_t row = 0; field.secret && row < rows; ++row)
      std::copy_n(table.row(rows) + field.offset, field.size(), table.row(row) + field.offset);
  }
  table.Resize(rows);
}

}  // namespace

Pack PublicPack(const Pack& pack) {
  Pack open = pack;
  for (ColumnView& table : TablesOf(open)) {
    if (table.audience == Audience::kNobody) table.Resize(0);
    if (std::ranges::any_of(table.fields, &Field::secret)) ResetSecretFields(table);
  }
  // An area that cannot be captured may be a trap.
  std::erase_if(open.areas, [](const ScriptArea& area) { return area.capture == 0_fx; });
  BlankUnusedText(open);
  return open;
}

}  // namespace phalanx
