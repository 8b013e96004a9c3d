#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "stream/bits.h"
#include "stream/track.h"

// A stream packet is a header and then regions in rising order. Each is its gap from the last, its
// baseline's age and its delta.

namespace phalanx {

// Only a packet of one freakish region is larger.
inline constexpr size_t kMaxStreamPacketBytes = 1020;
inline constexpr uint32_t kMaxPacketsPerUpdate = 1024;

struct StreamHeader {
  StreamMoment moment;
  uint32_t index = 0;  // Among the packets of its update.
  uint32_t regions = 0;
  bool is_last = false;
  bool held_back = false;  // The budget has left some regions for later.
  // 0 if it builds only on what the client has acked. Otherwise it may build on any packet of this
  // many updates, its own included, and the client has acked all before them.
  uint32_t trust = 0;

  void Write(BitWriter& out) const;
  static StreamHeader Read(BitReader& in);
};

// The packets that a client has decoded, of the last few updates.
struct StreamAck {
  static constexpr size_t kUpdates = 4;

  UpdateNumber newest = 0;
  bool lost = false;                       // The newest named an acked baseline that it lacks.
  std::vector<std::vector<bool>> decoded;  // By age and then index.

  std::vector<uint8_t> Encode() const;
  static std::optional<StreamAck> Decode(std::span<const uint8_t> bytes);
};

}  // namespace phalanx
