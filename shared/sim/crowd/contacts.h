#pragma once

#include <cstdint>
#include <vector>

#include "math/vector.h"
#include "sim/core/setup.h"

namespace phalanx {

class Registry;

// What an agent's neighbours do to it on this tick.
struct Contact {
  int16_t push_x = 0;  // In 4096ths of a metre.
  int16_t push_y = 0;
  // Away from those who stand in its way, in 256ths: at a length of one it can get no closer.
  int16_t block_x = 0;
  int16_t block_y = 0;

  Vec2 push() const { return {{push_x * 16}, {push_y * 16}}; }
  Vec2 block() const { return {{block_x * 256}, {block_y * 256}}; }
};

// Found with the index, read by trees, and spent by the movement step of the same tick. An agent
// that is moving has its contact found on every tick, and one that stands only on its beat.
struct Contacts {
  std::vector<Contact> of_agent;

  explicit Contacts(const Setup& setup) : of_agent(setup.agents) {}

  static void Register(Registry& registry);
};

extern const SystemFunction kBuildContactBodies;
extern const SystemFunction kSortContactBodies;
extern const SystemFunction kFindContacts;

}  // namespace phalanx
