#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "math/tick.h"
#include "math/vector.h"

namespace phalanx {

// The rest of a projectile's flight, from where a team first sees it. It is sent once and the
// client flies it. The damage comes with the tracks, so a lost one is only not drawn.
struct Shot {
  static constexpr int32_t kStepsPerMetre = 4;  // On the wire.

  Tick start;
  uint32_t ticks = 1;
  Vec3 from;
  Vec3 to;
  uint16_t def = 0;  // A row of the pack's projectiles.
  uint8_t team = 0;

  // Where it is, `fraction` of the way from `tick` to the next; nothing outside its flight.
  std::optional<Vec3> At(Tick tick, Fixed fraction, TickRate rate, Fixed gravity) const;

  bool operator==(const Shot&) const = default;
};

// Encodes shots from the front of the list, and moves past them, until it has about `most_bytes`.
// Neighbours in the list should be neighbours on the field.
std::vector<uint8_t> EncodeShots(Tick now, std::span<const Shot>& shots, size_t most_bytes);
// Appends to `shots`. False if the bytes are malformed.
[[nodiscard]] bool DecodeShots(std::span<const uint8_t> bytes, std::vector<Shot>& shots);

}  // namespace phalanx
