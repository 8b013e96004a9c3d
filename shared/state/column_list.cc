#include "state/column_list.h"

#include <stdexcept>
#include <utility>

namespace phalanx {

uint32_t ColumnView::FirstRowOf(uint32_t agent) const {
  if (kind == Rows::kAgents) return agent;
  uint32_t low = 0;
  for (uint32_t high = rows(); low < high;) {
    const uint32_t middle = (low + high) / 2;
    if (fields[0].Read(row(middle)) < agent) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

bool ColumnView::IsDense() const {
  uint32_t offset = 0;
  for (const Field& field : fields) {
    if (field.offset != offset) return false;
    offset += field.size();
  }
  return offset == stride_;
}

const Field* ColumnView::Find(std::string_view field) const {
  for (const Field& candidate : fields) {
    if (candidate.name == field) return &candidate;
  }
  return nullptr;
}

std::string ColumnView::Label(const Field& field, uint32_t element) const {
  std::string label = name;
  if (!field.name.empty()) label.append(".").append(field.name);
  if (field.count > 1) label.append("[").append(std::to_string(element)).append("]");
  return label;
}

ColumnView& ColumnList::AddState(std::string_view name, ColumnView view, Rows kind,
                                 Audience audience) {
  view.name = name;
  view.kind = kind;
  view.audience = audience;
  if (!view.IsDense()) {
    throw std::logic_error(view.name + ": Describe must list every member, in order");
  }
  if (Find(name) != nullptr) throw std::logic_error(view.name + ": the column is declared twice");
  if (kind == Rows::kAgents) view.Resize(agents_);
  return views_.emplace_back(std::move(view));
}

void ColumnList::KeepForRules(uint32_t rules) {
  std::erase_if(views_, [rules](const ColumnView& view) { return view.since_rules > rules; });
}

const ColumnView* ColumnList::Find(std::string_view name) const {
  for (const ColumnView& view : views_) {
    if (view.name == name) return &view;
  }
  return nullptr;
}

ColumnView* ColumnList::Find(std::string_view name) {
  return const_cast<ColumnView*>(std::as_const(*this).Find(name));
}

size_t ColumnList::Bytes() const {
  size_t bytes = 0;
  for (const ColumnView& view : views_) bytes += view.bytes().size();
  return bytes;
}

}  // namespace phalanx
