#include "state/state_hash.h"

#include <algorithm>

#include "math/random.h"
#include "state/hash_bytes.h"

namespace phalanx {
namespace {

uint32_t HashedRowsOf(const ColumnView& column, uint32_t agent_rows) {
  return column.kind == Rows::kAgents ? std::min(column.rows(), agent_rows) : column.rows();
}

// Blocks of about equal bytes, so that every turn costs the same.
uint32_t RollingBlockRows(const ColumnView& column) {
  return std::max<uint32_t>(StateHasher::kSmallColumnBytes / column.stride(), 1);
}

}  // namespace

uint64_t StateHasher::Hash(const ColumnList& columns, const Machine& machine, uint32_t agent_rows) {
  blocks_.clear();
  for (uint32_t column = 0; column < columns.size(); ++column) {
    const uint32_t rows = HashedRowsOf(columns[column], agent_rows);
    for (uint32_t row = 0; row < rows; row += kBlockRows) blocks_.push_back({column, row, 0});
  }
  return HashBlocks(columns, machine, agent_rows, [](const ColumnView&) { return kBlockRows; });
}

uint64_t StateHasher::RollingHash(const ColumnList& columns, const Machine& machine,
                                  uint32_t agent_rows, uint32_t period, uint32_t turn) {
  blocks_.clear();
  for (uint32_t column = 0; column < columns.size(); ++column) {
    const uint32_t rows = HashedRowsOf(columns[column], agent_rows);
    const uint32_t block_rows = RollingBlockRows(columns[column]);
    const uint32_t step = columns[column].hashed_on_every_tick || rows <= block_rows ? 1 : period;
    for (uint32_t row = (turn + 3 * column) % step * block_rows; row < rows;
         row += step * block_rows)
      blocks_.push_back({column, row, 0});
  }
  // Mixed again, so that even in a small battle it is not mistaken for the full hash.
  return Mix(HashBlocks(columns, machine, agent_rows, RollingBlockRows));
}

uint64_t StateHasher::HashBlocks(const ColumnList& columns, const Machine& machine,
                                 uint32_t agent_rows, uint32_t (*block_rows)(const ColumnView&)) {
  machine.ForEach(static_cast<uint32_t>(blocks_.size()), [&](uint32_t index) {
    Block& block = blocks_[index];
    const ColumnView& column = columns[block.column];
    const size_t rows =
        std::min(block_rows(column), HashedRowsOf(column, agent_rows) - block.first_row);
    block.hash = HashBytes({column.row(block.first_row), rows * column.stride()}, machine.simd);
  });
  const auto* bytes = reinterpret_cast<const uint8_t*>(blocks_.data());
  return Mix(HashBytes({bytes, blocks_.size() * sizeof(Block)}, machine.simd));
}

}  // namespace phalanx
