#include "bake/bind/prices.h"

#include <algorithm>
#include <utility>

#include "bake/bind/field_value.h"
#include "io/spelling.h"
#include "sim/content/resource.h"

namespace phalanx {
namespace {

// `amount` has the resource as its key.
SourceNode PartOfAmount(SourceNode amount) {
  SourceNode part{.kind = SourceNode::Kind::kTable, .place = amount.place};
  part.items.push_back(
      SourceNode::Scalar("resource", std::exchange(amount.key, "amount"), amount.place));
  part.items.push_back(std::move(amount));
  return part;
}

std::string ResourceOfPart(const SourceNode& part) {
  if (const SourceNode* named = part.Find("resource")) return FoldName(named->text);
  return FoldName(part.items.empty() ? part.text.substr(0, part.text.find(':'))
                                     : part.items[0].text);
}

void SetAmount(SourceNode& price, SourceNode amount) {
  price.items = PartsOfPrice(price);
  price.kind = SourceNode::Kind::kList;
  price.text.clear();
  auto part = std::ranges::find(price.items, FoldName(amount.key), ResourceOfPart);
  if (part == price.items.end()) part = price.items.emplace(part);
  *part = PartOfAmount(std::move(amount));
}

}  // namespace

std::vector<SourceNode> PartsOfPrice(SourceNode source) {
  if (source.kind != SourceNode::Kind::kTable) {
    std::ranges::replace(source.text, '=', ':');
    for (const char* loose : {" :", ": "}) {
      for (size_t at = 0; (at = source.text.find(loose)) != std::string::npos;)
        source.text.replace(at, 2, ":");
    }
    return FoldName(source.text) == "none" ? std::vector<SourceNode>() : ElementsOf(source);
  }
  std::ranges::transform(source.items, source.items.begin(), PartOfAmount);
  return std::move(source.items);
}

void MergeAmountsIntoPrices(std::vector<SourceNode>& cells, std::span<const Field> fields) {
  for (const Field& field : fields) {
    if (field.type != FieldType::kSlice || field.table != Price::kTable) continue;
    const std::string name = FoldName(field.name);
    std::optional<SourceNode> price;
    std::vector<SourceNode> others;
    for (SourceNode& cell : cells) {
      const size_t dot = cell.key.rfind('.');
      if (FoldName(cell.key) == name) {
        price = std::move(cell);
      } else if (dot != std::string::npos && FoldName(cell.key.substr(0, dot)) == name) {
        if (!price) price = SourceNode::Scalar(field.name, "", cell.place);
        cell.key.erase(0, dot + 1);
        SetAmount(*price, std::move(cell));
      } else {
        others.push_back(std::move(cell));
      }
    }
    if (price) others.push_back(*std::move(price));
    cells = std::move(others);
  }
}

}  // namespace phalanx
