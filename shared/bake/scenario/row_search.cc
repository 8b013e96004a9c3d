#include "bake/scenario/row_search.h"

namespace phalanx {

void RowSearch::Reach(std::string_view table, int64_t row) {
  const ColumnView* view = tables_.Find(table);
  if (view == nullptr || row < 0 || row >= view->rows()) return;
  const Row found(view->name, static_cast<uint32_t>(row));
  if (seen_.insert(found).second) reached_.push_back(found);
}

void RowSearch::ReachAll(std::string_view table) {
  for (uint32_t row = 0; row < tables_.Find(table)->rows(); ++row) Reach(table, row);
}

void RowSearch::FollowReferences(const std::set<std::string_view>& skipped_fields) {
  while (followed_ < reached_.size()) {
    const auto [name, row] = reached_[followed_++];
    const ColumnView& table = *tables_.Find(name);
    for (const Field& field : table.fields) {
      if (skipped_fields.contains(field.name)) continue;
      for (uint32_t i = 0; i < field.count; ++i) Follow(field, field.Read(table.row(row), i));
    }
  }
}

void RowSearch::Follow(const Field& field, int64_t value) {
  if (field.type == FieldType::kRef) Reach(field.table, value);
  for (int64_t i = 0; field.type == FieldType::kSlice && i < value >> 32; ++i)
    Reach(field.table, (value & UINT32_MAX) + i);
}

}  // namespace phalanx
