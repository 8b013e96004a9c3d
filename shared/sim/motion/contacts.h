#pragma once

#include <cstdint>
#include <vector>

#include "math/vector.h"
#include "sim/setup.h"

namespace phalanx {

class Registry;

// The sum of what an agent's neighbours do to it on this tick. Sums do not depend on the order of
// the neighbours, so no side is favoured.
struct Contact {
  static constexpr uint32_t kNoEnemy = UINT32_MAX;

  Vec2 push;  // Metres.
  // Away from those who stand in its way, in 256ths: at a length of one it can get no closer.
  int16_t block_x = 0;
  int16_t block_y = 0;
  uint32_t enemy = kNoEnemy;  // The row of one that it touches.

  Vec2 block() const { return {{block_x * 256}, {block_y * 256}}; }
};

// Found with the index, read by trees, and spent by the movement step of the same tick.
struct Contacts {
  std::vector<Contact> of_agent;

  explicit Contacts(const Setup& setup) : of_agent(setup.agents) {}

  static void Register(Registry& registry);
};

}  // namespace phalanx
