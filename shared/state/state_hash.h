#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "state/column_list.h"
#include "state/machine.h"

namespace phalanx {

// Hashes columns in blocks of rows. The blocks are hashed in parallel, and two peers that disagree
// can compare them to find the column and the agents.
class StateHasher {
 public:
  static constexpr uint32_t kBlockRows = 4096;

  struct Block {
    uint32_t column;  // Its place in the list.
    uint32_t first_row;
    uint64_t hash;
  };

  // `extra` stands for whatever else the hash must cover.
  uint64_t Hash(const ColumnList& columns, uint64_t extra, const Machine& machine);

  // The blocks of the last call, column by column.
  std::span<const Block> blocks() const { return blocks_; }

 private:
  std::vector<Block> blocks_;
};

}  // namespace phalanx
