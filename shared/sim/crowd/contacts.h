#pragma once

#include <cstdint>
#include <vector>

#include "math/vector.h"
#include "sim/core/setup.h"
#include "sim/crowd/contact_kernel.h"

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

// How friends get past each other. The defaults are rules 2's.
struct CrowdManners {
  Fixed brush_share = 0.75_fx;      // Of their width, that friends keep as they pass.
  Fixed brush_resistance = 0.7_fx;  // From 0 up to 1: how much they slow each other meanwhile.
  // Of top speed, above which a friend holds nobody up; 0 for never.
  Fixed under_way_share = 0.45_fx;
  // A push is a share of the overlap on each tick. Above this rate it is scaled down for those who
  // move, so that a crowd is no stiffer.
  int32_t stiffest_rate = 30;
  bool ranks_open = true;  // Whether friends who stand let movers brush past too.
};

// Found with the index, and read by trees and the movement step of the same tick. An agent
// that is moving has its contact found on every tick, and one that stands only at 10 Hz.
struct Contacts {
  std::vector<Contact> of_agent;
  std::vector<ContactBody> bodies;  // By row, as the agents were at the start of the tick.

  // Nobody need be looked for further off than the largest body could touch. Under rules 1 that is
  // the pack's largest, and later the largest on the field.
  Fixed largest_radius;
  std::vector<Fixed> largest_in_range;

  explicit Contacts(const Setup& setup);

  bool IsMoving(uint32_t row) const { return (bodies[row].tag & ContactBody::kMoving) != 0; }
  Vec2 HeadingOf(uint32_t row) const {
    return {{bodies[row].ahead_x * 4}, {bodies[row].ahead_y * 4}};
  }
  // Whether an agent stands and will not let friends through.
  bool StandsFirm(uint32_t row) const {
    return (bodies[row].tag & (ContactBody::kMoving | ContactBody::kOpensRanks)) == 0;
  }

  static void Register(Registry& registry);
};

extern const SystemFunction kBuildContactBodies;
extern const SystemFunction kFindLargestBody;
extern const SystemFunction kFindContacts;

}  // namespace phalanx
