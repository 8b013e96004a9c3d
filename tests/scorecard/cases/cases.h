#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/content/pack.h"

namespace phalanx::scorecard {

enum class Kind { kOpen, kGap, kCorner, kCrossing, kObstacles, kBerlin, kRooms };
inline constexpr std::array<const char*, 7> kKindNames = {
    "open", "gap", "corner", "crossing", "obstacles", "berlin", "rooms"};

// The standard content under one rules version, on open ground and on each real map that is
// present.
struct Grounds {
  Pack open;
  std::optional<Pack> berlin, rooms;

  static Grounds Bake(uint32_t rules, const std::string& data_folder);
  const Pack* For(Kind kind) const;  // Null if its map is absent.
};

// Some consecutive armies that one `move` command sends to a point.
struct Party {
  uint32_t armies = 1;
  Vec2 goal;
};

struct Case {
  Pack pack;
  std::vector<Party> parties;
  double gap_width = 0;  // Of the one gap in a wall that runs north at `gap_x`, if there is one.
  double gap_x = 0;
};

// A march whose map, troops, start and goal all follow from the seed. Odd seeds are mirrored.
Case MakeMarch(const Pack& ground, Kind kind, uint32_t seed);

// Two mixed armies of 1,500 with orders to attack: on open ground from slanting starts, or on a
// real map.
Pack MakeBattle(const Pack& ground, uint32_t seed);

}  // namespace phalanx::scorecard
