#pragma once

#include <cstdint>
#include <span>

#include "sim/spatial/spatial_index.h"
#include "state/machine.h"

namespace phalanx {

// Position-based collision between circles, in 16-bit fixed point with no branch, square root or
// division. Each tick an agent sums two things over the neighbours that touch it: a push out of
// their overlap, shared by mass, and a blocking normal that takes away the speed at which it would
// walk into them.
//
// Of the twenty agents around one, about two touch it. So a cheap broad phase picks those pairs
// out, and the narrow phase fills every SIMD lane with a pair that counts. Lengths are in 4096ths
// of a metre. Positions wrap every 16 m, which does no harm, as only agents of one strip and a few
// metres apart are compared.

// Agents slow down across this gap, and so come to rest before they overlap and need pushing.
constexpr int16_t kContactMargin = 512;

// What a doubling of weight adds to `log_mass`.
constexpr int16_t kLogMassPerDoubling = 3686;

struct alignas(16) ContactBody {
  static constexpr int16_t kTeamBits = 15;
  static constexpr int16_t kMoving = 16;
  static constexpr int16_t kEnemiesOnly = 32;  // Only enemies act on it.
  static constexpr int16_t kImmovable = 64;    // Nobody acts on it.
  static constexpr int16_t kOpensRanks = 128;  // It stands, and lets friends brush past.
  // It is going fast enough that nobody behind need wait.
  static constexpr int16_t kUnderWay = 256;

  NarrowPoint spot;
  int16_t radius;
  int16_t inverse;           // 1 / diameter, in Q12.
  int16_t log_mass;          // The logarithm of its weight.
  int16_t tag;               // Its team, and the bits above.
  int16_t ahead_x, ahead_y;  // Its heading in Q14; zero if it is idle.
};

// Sums, so that no neighbour's order can favour a side.
struct ContactSums {
  int16_t push_x, push_y;
  int16_t block_x, block_y;  // In 256ths.
};

// How friends pass each other, in Q15.
struct Brushing {
  int16_t share;       // Of their width, that they keep.
  int16_t resistance;  // How much each slows the other as they overlap.
};

// A few agents whose contacts are found together.
struct ContactBatch {
  static constexpr uint32_t kMostQueries = 64;

  SpatialIndex::View cells;
  SpatialIndex::Circles circles;
  Fixed margin;  // The most that another's radius and kContactMargin add to an agent's reach.
  Brushing brushing;

  // By row.
  const Vec2* positions;
  const ContactBody* bodies;

  std::span<const uint32_t> selves;  // Rows, of agents who are in the index.
  ContactSums* sums;                 // For each of those. They must start at zero.
};

// Returns a bit for each agent that has another too near to have a direction.
uint64_t SumContacts(const ContactBatch& batch, Simd simd);

}  // namespace phalanx
