#pragma once

#include <cstdint>
#include <span>

#include "state/machine.h"

namespace phalanx {

// The crowd's physics in 16 bits, so that AVX2 weighs an agent against 16 others at once with no
// branch, square root or division. Lengths are in 4096ths of a metre. Positions wrap every 16 m,
// which does no harm, as only agents of one strip and a few metres apart are compared.
constexpr uint32_t kContactLanes = 16;

// Agents slow down across this gap, and so come to rest before they overlap and need pushing.
constexpr int16_t kSkin = 512;

// What a doubling of weight adds to `heft`.
constexpr int16_t kHeftPerDoubling = 3686;

// In the order of the spatial index, with kContactLanes spare entries at the end.
struct ContactColumns {
  static constexpr int16_t kTeamBits = 15;
  static constexpr int16_t kMoving = 16;

  int16_t *x, *y, *strip;
  int16_t* radius;
  int16_t* inverse;            // 1 / diameter, in Q12.
  int16_t* heft;               // The logarithm of its weight.
  int16_t *ahead_x, *ahead_y;  // Its heading in Q14; zero if it is idle.
  int16_t* tag;                // Its team, and kMoving.
};

// Up to kContactLanes consecutive agents, of whom those in `strip` count.
struct ContactRun {
  uint32_t first;
  int16_t strip;
  uint16_t length;
};

struct ContactQuery {
  uint32_t self;
  uint16_t runs;  // It takes this many of the runs, after those of the query before.
  bool enemies_only;

  // The results. They are sums, so no neighbour's order can favour a side.
  uint8_t on_the_spot;  // Agents too near to have a direction, itself included.
  int16_t push_x, push_y;
  int16_t block_x, block_y;  // In 256ths.
};

void SumContacts(ContactColumns columns, std::span<const ContactRun> runs,
                 std::span<ContactQuery> queries, Simd simd);

}  // namespace phalanx
