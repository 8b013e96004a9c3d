#pragma once

#include <span>
#include <vector>

#include "bake/read/source.h"
#include "state/field.h"

namespace phalanx {

// The entries of a price, which is written { gold = 50, wood = 5 }. In a cell it is
// "gold:50 wood:5", in which `=` may stand for the colon, and spaces may stand round either.
std::vector<SourceNode> PartsOfPrice(SourceNode source);

// Moves each cell such as "price.gold" into the price before it, whose other amounts stay.
void MergeAmountsIntoPrices(std::vector<SourceNode>& cells, std::span<const Field> fields);

}  // namespace phalanx
