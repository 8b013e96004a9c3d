#pragma once

#include <cstdint>

#include "sim/content/pack.h"

namespace phalanx {

// How an army stands at the start: a grid, filled from the front, and cut into squads that are
// about twice as wide as they are deep.
class ArmyLayout {
 public:
  // A squad's rectangle of the grid. The last rank may be short, which can leave a block empty.
  struct Block {
    uint32_t first_column, first_rank;
    uint32_t columns;
    uint32_t count;
  };

  ArmyLayout(const Pack& pack, const Army& army);

  Fixed spacing() const { return spacing_; }
  uint64_t squads() const { return uint64_t{blocks_across_} * blocks_deep_; }
  bool FitsWithin(Fixed metres) const;

  Block BlockOf(uint32_t squad) const;

  // Metres ahead and to the right of the army's centre.
  Vec2 OffsetOf(const Block& block, uint32_t member) const;

 private:
  uint32_t count_;
  uint32_t columns_, ranks_;
  uint32_t blocks_across_, blocks_deep_;
  Fixed spacing_;
};

}  // namespace phalanx
