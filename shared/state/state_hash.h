#pragma once

#include <cstdint>
#include <vector>

#include "state/column_list.h"
#include "state/machine.h"

namespace phalanx {

// Hashes columns in blocks of rows, in parallel.
class StateHasher {
 public:
  // A rolling hash takes the whole of a column up to this size, which costs next to nothing.
  static constexpr size_t kSmallColumnBytes = size_t{32} << 10;

  // Of the columns that have a row for each agent, it takes only the first `agent_rows`.
  uint64_t Hash(const ColumnList& columns, const Machine& machine,
                uint32_t agent_rows = UINT32_MAX);

  // Takes the small columns, those that are hashed on every tick, and of the others the blocks
  // whose turn it is. In `period` turns each block comes up once.
  uint64_t RollingHash(const ColumnList& columns, const Machine& machine, uint32_t agent_rows,
                       uint32_t period, uint32_t turn);

 private:
  static constexpr uint32_t kBlockRows = 4096;

  struct Block {
    uint32_t column;  // Its place in the list.
    uint32_t first_row;
    uint64_t hash;
  };

  uint64_t HashBlocks(const ColumnList& columns, const Machine& machine, uint32_t agent_rows,
                      uint32_t (*block_rows)(const ColumnView&));

  std::vector<Block> blocks_;  // Kept, so that a steady tick allocates nothing.
};

}  // namespace phalanx
