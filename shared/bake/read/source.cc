#include "bake/read/source.h"

#include <utility>

#include "io/spelling.h"

namespace phalanx {

const SourceNode* SourceNode::Find(std::string_view name) const {
  const std::string folded = FoldName(name);
  for (const SourceNode& item : items) {
    if (FoldName(item.key) == folded) return &item;
  }
  return nullptr;
}

SourceNode* SourceNode::Find(std::string_view name) {
  return const_cast<SourceNode*>(std::as_const(*this).Find(name));
}

std::span<const SourceNode> SourceNode::EntriesOf(std::string_view name) const {
  const SourceNode* list = Find(name);
  if (list == nullptr) return {};
  return list->kind == Kind::kList ? std::span(list->items) : std::span(list, 1);
}

void SourceNode::Set(SourceNode member) {
  if (SourceNode* old = Find(member.key)) {
    *old = std::move(member);
  } else {
    items.push_back(std::move(member));
  }
}

}  // namespace phalanx
