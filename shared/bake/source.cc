#include "bake/source.h"

#include <utility>

#include "io/spelling.h"

namespace phalanx {

const Source* Source::Find(std::string_view name) const {
  const std::string folded = FoldName(name);
  for (const Source& item : items) {
    if (FoldName(item.key) == folded) return &item;
  }
  return nullptr;
}

Source* Source::Find(std::string_view name) {
  return const_cast<Source*>(std::as_const(*this).Find(name));
}

std::span<const Source> Source::EntriesOf(std::string_view name) const {
  const Source* list = Find(name);
  if (list == nullptr) return {};
  return list->kind == Kind::kList ? std::span(list->items) : std::span(list, 1);
}

void Source::Set(Source member) {
  if (Source* old = Find(member.key)) {
    *old = std::move(member);
  } else {
    items.push_back(std::move(member));
  }
}

}  // namespace phalanx
