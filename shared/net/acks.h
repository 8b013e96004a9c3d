#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <span>

#include "net/datagram.h"
#include "net/wire.h"

namespace phalanx {

// The longest that an ack waits to piggyback on a packet: a little over one tick at 30 Hz.
inline constexpr NetTime kMaxAckDelay = std::chrono::milliseconds(40);

// Which of the peer's packets have arrived, as a packet header tells it.
struct AckReport {
  static constexpr size_t kMaxBitmapBytes = 128;
  static constexpr size_t kMaxBytes = 4 + kMaxBitmapBytes;

  uint16_t newest = 0;
  uint8_t delay_ms = 0;             // How long ago `newest` arrived; 255 is too long to say.
  std::span<const uint8_t> bitmap;  // Bit i stands for packet newest - i.

  static AckReport Read(WireReader& in);
};

// Records which packets arrive, and writes selective acks for them. The bitmap reaches back just
// far enough for each packet to be in several reports: a byte or two at a game's rates, and still
// complete when a bulk transfer meets loss and reordering.
class AckTracker {
 public:
  // False for a duplicate, or a packet too old to tell. `wants_ack` is false for a bare ack.
  bool Note(uint16_t wire_sequence, bool wants_ack, NetTime now);

  // Whether an ack must be sent now, even in a packet of its own.
  bool IsDue(NetTime now) const;
  void WriteReport(WireWriter& out, NetTime now);

 private:
  static constexpr int64_t kSpan = AckReport::kMaxBitmapBytes * 8;
  static constexpr int64_t kNone = INT64_MAX;

  int64_t newest_ = -1;
  NetTime newest_time_{};
  std::bitset<kSpan> arrived_;  // Bit i stands for packet newest_ - i.
  int unreported_ = 0;
  NetTime unreported_since_{};
  // The oldest packet that is first acked by the next report, then by each of the reports before
  // it.
  std::array<int64_t, 6> oldest_news_{kNone, kNone, kNone, kNone, kNone, kNone};
};

}  // namespace phalanx
