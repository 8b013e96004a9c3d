#include "sim/content/army_layout.h"

#include <algorithm>

namespace phalanx {
namespace {

uint32_t DivideUp(uint32_t a, uint32_t b) { return (a + b - 1) / b; }

// Where piece `index` starts when `total` is cut into near-equal pieces.
uint32_t Cut(uint32_t total, uint32_t pieces, uint32_t index) {
  return static_cast<uint32_t>(uint64_t{total} * index / pieces);
}

}  // namespace

ArmyLayout::ArmyLayout(const Pack& pack, const Army& army)
    : count_(army.count),
      columns_(std::min(army.count, army.columns != 0 ? army.columns : Sqrt(2 * army.count))),
      ranks_(DivideUp(count_, columns_)),
      spacing_(army.spacing != 0_fx ? army.spacing : pack.units[army.unit].radius * 2.5_fx) {
  const uint32_t widest = std::max(Sqrt(2 * army.squad_size), army.squad_size / ranks_);
  blocks_across_ = DivideUp(columns_, widest);
  blocks_deep_ = DivideUp(ranks_, army.squad_size / DivideUp(columns_, blocks_across_));
  if (count_ <= army.squad_size) blocks_across_ = blocks_deep_ = 1;
}

bool ArmyLayout::FitsWithin(Fixed metres) const {
  return int64_t{spacing_.raw} * std::max(columns_, ranks_) <= metres.raw;
}

ArmyLayout::Block ArmyLayout::BlockOf(uint32_t squad) const {
  const uint32_t across = squad % blocks_across_;
  const uint32_t deep = squad / blocks_across_;
  Block block{Cut(columns_, blocks_across_, across), Cut(ranks_, blocks_deep_, deep), 0, 0};
  block.columns = Cut(columns_, blocks_across_, across + 1) - block.first_column;
  const uint32_t last_rank = Cut(ranks_, blocks_deep_, deep + 1) - 1;
  const uint32_t last_start = std::min(count_, last_rank * columns_ + block.first_column);
  block.count =
      (last_rank - block.first_rank) * block.columns + std::min(block.columns, count_ - last_start);
  return block;
}

Vec2 ArmyLayout::OffsetOf(const Block& block, uint32_t member) const {
  const int64_t rank = block.first_rank + member / block.columns;
  const int64_t column = block.first_column + member % block.columns;
  return {Scale(spacing_, ranks_ - 1 - 2 * rank, 2),
          Scale(spacing_, 2 * column - (columns_ - 1), 2)};
}

}  // namespace phalanx
