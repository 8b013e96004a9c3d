#include "bake/scenario/base_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>

#include "bake/bind/rules_choice.h"
#include "io/spelling.h"

namespace phalanx {
namespace {

struct BaseLink {
  size_t base;
  Place place;
};

// Takes the `base` cell out of each row, and finds the row that it names.
std::vector<std::optional<BaseLink>> TakeBaseLinks(SourceNode& table, uint32_t rules,
                                                   Diagnostics& diagnostics) {
  std::vector<std::string> names;
  std::map<std::string, size_t> rows;
  for (const SourceNode& row : table.items) {
    rows.emplace(FoldName(row.key), names.size());
    names.push_back(row.key);
  }
  std::vector<std::optional<BaseLink>> links;
  for (SourceNode& row : table.items) {
    std::optional<BaseLink>& link = links.emplace_back();
    const SourceNode* cell = row.Find("base");
    if (cell == nullptr) continue;
    const std::string folded = FoldName(cell->text);
    if (rules < 2) {
      diagnostics.Error(cell->place, NeedsRules("base", 2));
    } else if (cell->kind != SourceNode::Kind::kScalar) {
      diagnostics.Error(cell->place, "base takes one value, not a list or a table");
    } else if (const auto found = rows.find(folded); found != rows.end()) {
      link = {found->second, cell->place};
    } else if (!folded.empty() && folded != "none" && !diagnostics.full()) {
      diagnostics.Error(cell->place,
                        fmt::format("base {} is not one of the {}{}", Quote(cell->text), table.key,
                                    Suggest(cell->text, names)));
    }
    row.items.erase(row.items.begin() + (cell - row.items.data()));
  }
  return links;
}

// Gives the number of cells inherited. They go first, so that the row's own "price.gold" changes an
// inherited price.
size_t InheritCells(const SourceNode& base, SourceNode& row) {
  SourceNode merged{.kind = row.kind, .key = row.key, .place = row.place};
  for (const SourceNode& cell : base.items) {
    if (row.Find(cell.key) == nullptr) merged.items.push_back(cell);
  }
  const size_t inherited = merged.items.size();
  std::ranges::move(row.items, std::back_inserter(merged.items));
  row = std::move(merged);
  return inherited;
}

}  // namespace

std::vector<Inheritance> InheritFromBases(SourceNode& table, uint32_t rules,
                                          Diagnostics& diagnostics) {
  const std::vector<std::optional<BaseLink>> links = TakeBaseLinks(table, rules, diagnostics);
  enum class Mark : uint8_t { kUnseen, kOnPath, kDone };
  std::vector<Mark> marks(links.size(), Mark::kUnseen);
  std::vector<Inheritance> order;
  for (size_t first = 0; first < links.size(); ++first) {
    std::vector<Inheritance> path;
    for (size_t row = first; marks[row] == Mark::kUnseen;) {
      const std::optional<BaseLink>& link = links[row];
      if (!link) break;
      marks[row] = Mark::kOnPath;
      path.push_back({row, link->base});
      if (marks[link->base] == Mark::kOnPath) {
        diagnostics.Error(
            link->place, fmt::format("base {} leads back to {}", Quote(table.items[link->base].key),
                                     Quote(table.items[row].key)));
        marks[row] = Mark::kDone;
        path.pop_back();
      }
      row = link->base;
    }
    for (; !path.empty(); path.pop_back()) {
      Inheritance& link = order.emplace_back(path.back());
      link.cells = InheritCells(table.items[link.base], table.items[link.row]);
      marks[link.row] = Mark::kDone;
    }
  }
  return order;
}

}  // namespace phalanx
