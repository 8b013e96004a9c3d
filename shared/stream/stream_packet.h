#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "stream/bits.h"
#include "stream/track.h"

// A packet of protocol 1's stream is a header and then regions in rising order. Each is its gap
// from the last, its baseline's age and its delta.

namespace phalanx {

// The size limit of a packet, unless a single region's delta is larger.
inline constexpr size_t kMaxStreamPacketBytes = 1020;
inline constexpr uint32_t kMaxPacketsPerUpdate = 1024;

struct StreamHeader {
  StreamMoment moment;
  uint32_t index = 0;  // Among the packets of its update.
  uint32_t regions = 0;
  bool is_last = false;
  bool held_back = false;  // The budget has left some regions for later.
  // 0 if the packet's baselines are all acked. Otherwise they may come from any packet of this many
  // updates, its own included, and the client has acked all earlier ones.
  uint32_t unacked_window = 0;

  void Write(BitWriter& out) const;
  static StreamHeader Read(BitReader& in);
};

// The packets that a client has decoded, of the last few updates.
struct StreamAck {
  static constexpr size_t kUpdates = 4;

  UpdateNumber newest = 0;
  bool lost = false;  // The newest update used an acked baseline that the client lacks.
  std::vector<std::vector<bool>> decoded;  // By age and then index.

  std::vector<uint8_t> Encode() const;
  static std::optional<StreamAck> Decode(std::span<const uint8_t> bytes);
};

}  // namespace phalanx
