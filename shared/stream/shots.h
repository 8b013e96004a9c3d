#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "math/tick.h"
#include "math/vector.h"
#include "stream/bits.h"
#include "stream/camera.h"

namespace phalanx {

// The rest of a projectile's flight, from where a team first sees it. It is sent once and the
// client flies it. The damage comes with the tracks.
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

// Encodes shots from the front of the list, and moves past them, until `out` has about
// `most_bytes`. Neighbours in the list should be neighbours on the field.
void WriteShots(Tick now, std::span<const Shot>& shots, size_t most_bytes, BitWriter& out);
// Appends to `shots`. False if the bits are malformed.
[[nodiscard]] bool ReadShots(Tick now, BitReader& in, std::vector<Shot>& shots);

// An update's shots for many clients, each of which gets some. A shot is coded against the one
// before it, and clients mostly get runs of neighbours, so each is coded once that way beforehand.
class ShotList {
 public:
  ShotList() = default;
  ShotList(Tick now, std::vector<Shot> shots);

  std::span<const Shot> shots() const { return shots_; }
  // Sets `chosen` to the places of the shots that start or end within the camera's circle.
  void Choose(const Camera& camera, std::vector<uint32_t>& chosen) const;
  // Does as WriteShots, for the shots at those places.
  void Write(std::span<const uint32_t>& chosen, size_t most_bytes, BitWriter& out) const;

 private:
  static constexpr size_t kBlock = 16;

  Tick now_;
  std::vector<Shot> shots_;
  BitWriter codes_;                            // Each from a whole byte.
  std::vector<uint32_t> starts_;               // In bytes, by shot.
  std::vector<uint32_t> sizes_;                // In bits.
  std::vector<std::pair<Vec2, Vec2>> bounds_;  // Of the ends of each block of shots.
};

// WriteShots and ReadShots with the tick in front, as in protocol 1's Shots message.
std::vector<uint8_t> EncodeShots(Tick now, std::span<const Shot>& shots, size_t most_bytes);
[[nodiscard]] bool DecodeShots(std::span<const uint8_t> bytes, std::vector<Shot>& shots);

}  // namespace phalanx
