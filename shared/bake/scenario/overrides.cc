#include "bake/scenario/overrides.h"

#include <fmt/core.h>

#include "bake/read/text.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

// Finds a member or an entry, and lists the names that would have worked.
SourceNode* Enter(SourceNode& parent, std::string_view name, std::vector<std::string>& known) {
  for (size_t i = 0; i < parent.items.size(); ++i) {
    SourceNode& item = parent.items[i];
    const size_t first = known.size();
    if (parent.kind == SourceNode::Kind::kList) {
      known.push_back(std::to_string(i + 1));
      if (const SourceNode* own = item.Find("name")) known.push_back(own->text);
    } else if (item.kind != SourceNode::Kind::kScalar) {
      known.push_back(item.key);
    }
    for (size_t k = first; k < known.size(); ++k) {
      if (FoldName(known[k]) == FoldName(name)) return &item;
    }
  }
  return nullptr;
}

}  // namespace

void ApplyOverride(const std::string& setting, SourceNode& scenario, Content& content,
                   Diagnostics& diagnostics) {
  const Place place("--set " + setting);
  const size_t equals = setting.find('=');
  if (equals == std::string::npos) {
    diagnostics.Error(place, "must be KEY=VALUE, as in units.archer.range=30");
    return;
  }
  std::vector<std::string_view> path =
      Split(Trim(std::string_view(setting).substr(0, equals)), '.');
  std::string key(path.back());
  path.pop_back();

  SourceNode* table = path.empty() ? nullptr : content.FindTable(path[0]);
  SourceNode* parent = table != nullptr ? table : &scenario;
  const SourceNode* row = nullptr;
  for (size_t i = table != nullptr ? 1 : 0; i < path.size(); ++i) {
    std::vector<std::string> known = i == 0 ? content.names() : std::vector<std::string>();
    SourceNode* inner = Enter(*parent, path[i], known);
    // A row has a column such as spawn.count, or an amount such as price.gold, in one cell.
    const bool is_cell = inner == nullptr || inner->kind == SourceNode::Kind::kList;
    if (is_cell && parent == row && i + 1 == path.size()) {
      key = fmt::format("{}.{}", path[i], key);
      break;
    }
    if (inner == nullptr) {
      diagnostics.Error(
          place, parent->Find(path[i]) != nullptr
                     ? fmt::format("{} is written as one value, so it can only be set whole",
                                   Quote(path[i]))
                     : fmt::format("there is no {}{}", Quote(path[i]), Suggest(path[i], known)));
      return;
    }
    if (parent == table) row = inner;
    parent = inner;
  }
  const bool names_a_row = parent == table;
  const bool names_a_table =
      path.empty() && (content.FindTable(key) != nullptr || FoldName(key) == "content");
  if (parent->kind != SourceNode::Kind::kTable || names_a_row || names_a_table) {
    diagnostics.Error(place,
                      "must name one value, as in units.archer.range=30 or army.1.count=500");
    return;
  }
  if (row != nullptr)
    content.NoteOverride(*table, *row, parent == row ? key : std::string(path[2]), place);
  parent->Set(SourceNode::Scalar(key, std::string(Trim(setting.substr(equals + 1))), place));
}

}  // namespace phalanx
