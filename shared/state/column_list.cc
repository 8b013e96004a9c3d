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
                                 Audience audience, RulesRange rules) {
  view.name = name;
  view.rules = rules;
  view.kind = kind;
  view.audience = audience;
  if (!view.IsDense()) {
    throw std::logic_error(view.name + ": Describe must list every member, in order");
  }
  if (!rules.Has(rules_)) return left_out_ = std::move(view);
  if (ColumnView* taken = Find(name)) {
    if (taken->rules.first == 1)
      throw std::logic_error(view.name + ": the column is declared twice");
    taken->name.insert(0, kBuiltInPrefix);
  }
  if (kind == Rows::kAgents) view.Resize(agents_);
  return views_.emplace_back(std::move(view));
}

void ColumnList::KeepForRules(uint32_t rules) {
  std::erase_if(views_, [rules](const ColumnView& view) { return !view.rules.Has(rules); });
  for (ColumnView& view : views_)
    std::erase_if(view.fields, [rules](const Field& field) { return !field.rules.Has(rules); });
}

void ColumnList::KeepPackFile(std::string_view pack_file) {
  std::erase_if(views_,
                [pack_file](const ColumnView& view) { return view.pack_file != pack_file; });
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
